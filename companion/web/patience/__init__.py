"""The patience pages: real cards, games on the screen, their reviews and the results."""

from flask import Flask, Response, request

from companion.web.components import rules
from companion.web.errors import error_response
from companion.web.patience import cameras, damage, games, results, reviews, series, start, table
from pyramid_core.patience import IllegalMoveError
from pyramid_core.patience.follow.events import with_suit_signs

BLUEPRINTS = tuple(
    module.blueprint for module in (table, cameras, start, games, damage, reviews, results, series)
)


def install(app: Flask) -> None:
    rules.install(app)
    app.register_error_handler(IllegalMoveError, _refuse)


def _refuse(error: IllegalMoveError) -> Response:
    is_for_a_page = request.path.startswith("/patience/")
    return error_response(with_suit_signs(str(error)) if is_for_a_page else str(error), 400)
