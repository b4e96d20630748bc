"""What the app keeps between runs: one SQLite file in the user's data folder."""
