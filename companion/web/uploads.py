"""How much a request may carry, and the picture that came with it."""

import io
import threading
from typing import IO

from flask import Flask, Request, request

from pyramid_core import InputError

MAX_PICTURE_BYTES = 64 * 2**20
MAX_TEXT_BYTES = 2**20

READERS = threading.BoundedSemaphore(2)
"""Held while a picture is decoded and read, since a large one takes hundreds of megabytes."""


class InMemoryRequest(Request):
    """Werkzeug spools a large upload to a temporary file, and pictures must never reach the disk."""

    def _get_file_stream(self, *args: object, **kwargs: object) -> IO[bytes]:
        return io.BytesIO()


def install(app: Flask) -> None:
    app.request_class = InMemoryRequest
    app.config.update(MAX_CONTENT_LENGTH=MAX_PICTURE_BYTES, MAX_FORM_MEMORY_SIZE=MAX_TEXT_BYTES)
    app.before_request(_limit_text)


def _limit_text() -> None:
    if request.is_json or request.mimetype == "application/x-www-form-urlencoded":
        request.max_content_length = MAX_TEXT_BYTES


def uploaded_picture() -> bytes:
    """The request's picture: the file in the form field `picture`, or else the whole body."""
    if request.mimetype == "multipart/form-data":
        file = request.files.get("picture")
        picture = file.read() if file else None
    else:
        picture = request.get_data() or None
    if picture is None:
        raise InputError("No picture came with the request. Take or choose one first.")
    return picture
