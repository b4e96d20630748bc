"""The database of the app that is answering."""

from flask import Flask, current_app

from companion.store.database import Database


def install(app: Flask, database: Database) -> None:
    app.extensions["database"] = database


def current_database() -> Database:
    database: Database = current_app.extensions["database"]
    return database
