"""How much a request may carry, and the picture that came with it."""

import io
import threading
from typing import IO, Any, cast

from flask import Flask, Request, abort, current_app, g, request
from flask.json.provider import DefaultJSONProvider
from werkzeug.routing import IntegerConverter
from werkzeug.utils import cached_property
from werkzeug.wsgi import LimitedStream

from pyramid_core import InputError

MAX_PICTURE_BYTES = 60_000_000
MAX_TEXT_BYTES = 1_000_000
MOST_LARGE_UPLOADS = 4
"""How many bodies larger than a text may be held in memory at once."""


class InMemoryRequest(Request):
    """Werkzeug spools a large upload to a temporary file, and pictures must never reach the disk."""

    def _get_file_stream(self, *args: object, **kwargs: object) -> IO[bytes]:
        return io.BytesIO()

    @cached_property
    def stream(self) -> IO[bytes]:
        if self.content_length is None and "wsgi.input_terminated" in self.environ:
            limit = self.max_content_length or MAX_PICTURE_BYTES
            return cast(IO[bytes], _ChunkedBody(self.input_stream, limit + 1, is_max=True))
        return super().stream


class _ChunkedBody(LimitedStream):
    """Werkzeug cuts a body of unstated length off at the limit, and passes that on as the whole."""

    def readall(self) -> bytes:
        body = super().readall()
        return abort(413) if self.is_exhausted else body


class ShortInteger(IntegerConverter):
    """A number in an address. A longer one would overflow SQLite, or `int` itself."""

    regex = "[0-9]{1,9}"


class Json(DefaultJSONProvider):
    sort_keys = False

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        try:
            return super().loads(s, **kwargs)
        except RecursionError:
            raise ValueError("nested too deeply") from None


def install(app: Flask) -> None:
    app.request_class = InMemoryRequest
    app.json = Json(app)
    app.url_map.converters["int"] = ShortInteger
    app.config.update(MAX_CONTENT_LENGTH=MAX_PICTURE_BYTES, MAX_FORM_MEMORY_SIZE=MAX_TEXT_BYTES)
    app.extensions["large_uploads"] = threading.BoundedSemaphore(MOST_LARGE_UPLOADS)
    app.before_request(_admit_body)
    app.teardown_request(_release_body)


def uploaded_picture() -> bytes:
    """The request's picture: the file in the form field `picture`, or else the whole body."""
    if request.mimetype == "multipart/form-data":
        file = request.files.get("picture")
        picture = file.read() if file else None
    else:
        picture = request.get_data() or None
    if picture is None:
        raise InputError("No picture came with the request. Take or choose one first.")
    return bytes(picture)


def uploaded_pictures() -> list[bytes]:
    """Every file in the form field `picture`, in order."""
    first = uploaded_picture()
    return [first, *(bytes(file.read()) for file in request.files.getlist("picture")[1:])]


def _admit_body() -> None:
    if request.is_json or request.mimetype == "application/x-www-form-urlencoded":
        request.max_content_length = MAX_TEXT_BYTES
    elif (request.content_length or 0) > MAX_TEXT_BYTES or "Transfer-Encoding" in request.headers:
        g.holds_upload = current_app.extensions["large_uploads"].acquire(blocking=False)
        if not g.holds_upload:
            abort(503, "Several large files are being read already. Try again in a moment.")


def _release_body(_: BaseException | None) -> None:
    if g.pop("holds_upload", False):
        current_app.extensions["large_uploads"].release()
