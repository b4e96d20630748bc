"""The night that an address names, and the one way in which a request changes it."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from companion.night.state import Change, Night
from companion.store.nights import Nights, NoSuchNightError, StaleError
from companion.web.errors import error_response
from companion.web.storage import current_database

NIGHT_ADDRESS = "/poker/nights/<int:night_id>"

blueprint = Blueprint("night", __name__)


@blueprint.app_url_defaults
def stay_in_this_night(endpoint: str, values: dict[str, Any]) -> None:
    if endpoint.startswith("night_") and "night_id" not in values and request.view_args:
        values["night_id"] = request.view_args["night_id"]


@blueprint.app_errorhandler(NoSuchNightError)
def no_such_night(error: NoSuchNightError) -> Response:
    return error_response("There is no such poker night.", 404)


@blueprint.app_errorhandler(StaleError)
def stale(error: StaleError) -> Response:
    return error_response(str(error), 409)


def saved_nights() -> Nights:
    return Nights(current_database())


def version_seen() -> int:
    """Every form says which state of the night it was filled in on."""
    return request.form.get("version", 0, type=int)


def change(night_id: int, decide: Callable[[Night], Change], *, then: str | None = None) -> Response:
    """Saves what `decide` makes of the night, and goes on to `then` or else to the table."""
    saved_nights().change(night_id, version_seen(), decide)
    return redirect(then, 303) if then else to_table(night_id)


def to_table(night_id: int) -> Response:
    return redirect(url_for("night_table.show", night_id=night_id), 303)
