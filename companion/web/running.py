"""The running app, as the computer that it runs on sees it."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from flask import Blueprint, abort, current_app, make_response, render_template
from werkzeug import Response

from companion.web.access import at_computer

blueprint = Blueprint("running", __name__)


class Door(Protocol):
    """The phones' way in, which the server owns."""

    fingerprint: str

    def switch(self, on: bool) -> None: ...

    def refresh(self) -> None: ...


class Running(NamedTuple):
    token: str
    """By which a second start knows this one."""
    door: Door
    quit: Callable[[], None]


@blueprint.app_template_global()
def running() -> Running | None:
    """None on a phone, and under any server but our own."""
    return current_app.extensions.get("running") if at_computer() else None


def running_or_refuse() -> Running:
    return running() or abort(404 if at_computer() else 403, "That can be done only on the computer itself.")


@blueprint.get("/running")
def token() -> str:
    return running_or_refuse().token


@blueprint.post("/quit")
def quit_app() -> Response:
    stop = running_or_refuse().quit
    answer = make_response(_last_page())
    answer.call_on_close(stop)
    return answer


def _last_page() -> str:
    """It has no stylesheet, since nothing would be there to send one."""
    advice = "Your games are saved. You can close this tab."
    return render_template("turned_away.html", title="Pyramid Cards has quit", advice=advice)
