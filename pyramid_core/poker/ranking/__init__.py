"""The pack, pyramids, and how rows rank (K2, K6)."""
