"""Importing a night. One that is here already is not replaced until the host has seen what that undoes."""

import secrets
from collections import deque

from flask import Blueprint, current_app, request, url_for
from werkzeug import Response

from companion.night import exchange
from companion.web.poker_night.saved import preview, request_key, saved_nights, to_table, version_seen
from pyramid_core import InputError

MOST_WAITING = 2  # files held in memory while their previews are read: a page cannot send a file again

blueprint = Blueprint("importing", __name__, url_prefix="/poker/nights/import")
blueprint.record_once(lambda setup: setup.app.extensions.update(waiting_imports=deque(maxlen=MOST_WAITING)))


@blueprint.post("")
def take_in() -> Response:
    nights = saved_nights()
    waiting: deque[tuple[str, exchange.Imported]] = current_app.extensions["waiting_imports"]
    if token := request.form.get("file"):
        imported = dict(waiting).get(token)
        if imported is None:
            raise InputError("that file is no longer held, so nothing was imported: choose it again")
        return to_table(nights.take_in(imported, seen=version_seen(), key=request_key()))
    file = request.files.get("night")
    if not file:
        raise InputError("choose the JSON file that a night was exported to")
    imported = exchange.from_json(file.read(exchange.MAX_BYTES + 1))
    night = nights.with_uid(imported.uid) if "preview" in request.form else None
    if night and (change := exchange.replacing(night, nights.ledger(night), imported.change)):
        waiting.append((token := secrets.token_hex(16), imported))
        fields = [("file", token), ("version", str(night.version))]
        return preview(night, change, back=url_for("nights.index"), address=request.path, fields=fields)
    return to_table(nights.take_in(imported))
