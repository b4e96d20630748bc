"""The first page, which leads each kind of user to their task."""

from flask import Blueprint, render_template

from companion.web.access import open_to_guests

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
@open_to_guests
def index() -> str:
    return render_template("home.html")


@blueprint.get("/python")
@open_to_guests
def python() -> str:
    return render_template("python.html")
