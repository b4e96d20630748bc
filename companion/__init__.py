"""What people touch: the command line, the app and the store. Nothing here is for importing."""

__all__: list[str] = []
