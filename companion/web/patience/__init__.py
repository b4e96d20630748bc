"""The patience pages: a hint from a picture, saved games, their reviews and the results."""

from flask import Flask, Response, request

from companion.web import live
from companion.web.components import rules
from companion.web.errors import error_response
from companion.web.patience import damage, games, pictures, results, reviews, series, start
from pyramid_core.patience import IllegalMoveError
from pyramid_core.patience.follow.events import with_suit_signs

BLUEPRINTS = (
    *(module.blueprint for module in (start, pictures, games, damage, reviews, results, series)),
    *live.BLUEPRINTS,
)


def install(app: Flask) -> None:
    rules.install(app)
    app.register_error_handler(IllegalMoveError, _refuse)


def _refuse(error: IllegalMoveError) -> Response:
    is_for_a_page = request.path.startswith("/patience/")
    return error_response(with_suit_signs(str(error)) if is_for_a_page else str(error), 400)
