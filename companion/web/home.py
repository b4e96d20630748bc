"""The first page, which leads each kind of user to their task."""

from flask import Blueprint, render_template

from companion.store.nights import Nights
from companion.store.patience_games import PatienceGames
from companion.web.access import is_host, open_to_guests
from companion.web.storage import current_database

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
@open_to_guests
def index() -> str:
    database = current_database()
    games = PatienceGames(database).unfinished() if is_host() else []
    return render_template("home.html", night=Nights(database).in_progress(), games=games)


@blueprint.get("/python")
@open_to_guests
def python() -> str:
    return render_template("python.html")
