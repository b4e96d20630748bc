"""The first page, which leads each kind of user to their task."""

from flask import Blueprint, render_template

from companion.store.nights import Nights
from companion.web.access import is_host, open_to_guests
from companion.web.patience.table import game_in_progress
from companion.web.storage import current_database

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
@open_to_guests
def index() -> str:
    night, game = Nights(current_database()).in_progress(), game_in_progress() if is_host() else None
    return render_template("home.html", night=night, game=game)


@blueprint.get("/python")
@open_to_guests
def python() -> str:
    return render_template("python.html")
