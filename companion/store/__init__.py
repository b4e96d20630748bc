"""What the app keeps between runs: one SQLite file in the user's data folder."""

from companion.store.database import Database, StoreError, default_folder

__all__ = ["Database", "StoreError", "default_folder"]
