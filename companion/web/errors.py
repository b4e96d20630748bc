"""Every failure becomes one plain sentence: on a page for a person, as `{"error": ...}` for a program."""

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from companion.store.database import StoreError
from companion.web.card_markup import sentence
from pyramid_core import InputError

TITLES = {
    400: "That didn’t work",
    403: "For the host only",
    404: "Nothing here",
    413: "Too large",
    500: "Something broke",
    503: "Not just now",
}
OWN_FAULT = (
    "That was the app’s fault, not yours. The details are in its terminal, or in log.txt by your games."
)


def install(app: Flask) -> None:
    app.register_error_handler(InputError, lambda error: error_response(str(error), 400))
    app.register_error_handler(StoreError, lambda error: error_response(str(error), 503))
    app.register_error_handler(HTTPException, _http_error)


def error_response(message: str, status: int, **details: object) -> Response:
    """`details` are more fields of the JSON, for a page's script."""
    message = sentence(message)
    if wants_json():
        return make_response(jsonify(error=message, **details), status)
    title = TITLES.get(status, TITLES[400])
    return make_response(render_template("error.html", title=title, message=message), status)


def wants_json() -> bool:
    accepted = request.accept_mimetypes
    is_program = request.path.startswith("/api/") or request.is_json
    return is_program or accepted["application/json"] > accepted["text/html"]


def _http_error(error: HTTPException) -> Response:
    response = error_response(_describe(error), error.code or 500)
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _describe(error: HTTPException) -> str:
    if error.description != type(error).description:
        return str(error.description)
    match error.code:
        case 404:
            return "There is nothing at this address."
        case 405:
            return f"This address does not take a {request.method} request."
        case 413:
            megabytes = (request.max_content_length or 0) // 1_000_000
            if request.content_length and request.content_length // 1_000_000 < megabytes:
                return "That form is too large: it has too many fields, or too much text in one."
            return f"That is larger than the limit of {megabytes} MB."
        case 500:
            return OWN_FAULT
    return str(error.description)
