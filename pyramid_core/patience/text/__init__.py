"""Typed deals in; notation and SVG out."""
