"""The database's formats. Format N is what the files `schema/N-*.sql` make of format N - 1.

A released file is never edited: a change to the tables is a new file with the next number.
"""

import sqlite3
from collections.abc import Iterator
from importlib import resources

Migrations = dict[int, list[str]]


def shipped() -> Migrations:
    """The SQL scripts that lead to each format."""
    migrations: Migrations = {}
    for file in sorted((resources.files(__package__) / "schema").iterdir(), key=lambda file: file.name):
        if file.name.endswith(".sql"):
            migrations.setdefault(int(file.name.partition("-")[0]), []).append(file.read_text("utf-8"))
    return migrations


def format_of(sql: sqlite3.Connection) -> int:
    """0 for a database with nothing in it yet."""
    return int(sql.execute("PRAGMA user_version").fetchone()[0])


def migrate(sql: sqlite3.Connection, migrations: Migrations) -> None:
    """Brings a database to the newest format, inside the caller's transaction."""
    for number in range(format_of(sql) + 1, max(migrations) + 1):
        for script in migrations[number]:
            for statement in _statements(script):
                sql.execute(statement)
        sql.execute(f"PRAGMA user_version = {number}")


def _statements(script: str) -> Iterator[str]:
    # `executescript` would commit first, and a migration must happen whole or not at all.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
