"""The guide, the rulebooks and samples that ship with the app, read with `importlib.resources`."""

__all__: list[str] = []
