"""Asking "are you sure?" from the server, so that the question does not depend on a script having loaded."""

from urllib.parse import urlencode

from flask import Flask, Response, make_response, render_template, request

from companion.web.errors import error_response, wants_json
from pyramid_core import InputError

_OWN_FIELDS = ("ask", "preview")


class UnconfirmedError(InputError):
    """The message is a question. To say yes, the same request is sent again with `?confirmed`."""


def install(app: Flask) -> None:
    app.register_error_handler(UnconfirmedError, lambda error: ask(str(error), 400))
    app.add_template_global(fields_to_send_again)


def is_confirmed() -> bool:
    return "confirmed" in request.args


def confirm(question: str) -> None:
    if not is_confirmed():
        raise UnconfirmedError(question)


def confirm_if_asked(question: str) -> None:
    """For a button with `name="ask"`. A program that posts to the same address is not asked."""
    if "ask" in request.form:
        confirm(question)


def fields_to_send_again() -> list[tuple[str, str]]:
    return [(name, value) for name, value in request.form.items(multi=True) if name not in _OWN_FIELDS]


def ask(question: str, status: int) -> Response:
    """For requests.js to put to the user or, where that has not loaded, a page that does."""
    if wants_json():
        response = error_response(question, status)
    else:
        address = f"{request.path}?{urlencode({**request.args, 'confirmed': 'yes'})}"
        response = make_response(render_template("confirm.html", question=question, address=address), status)
    response.headers["Needs-Confirming"] = "yes"
    return response
