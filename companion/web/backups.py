"""Back up, and Restore."""

import io
import secrets

from flask import Blueprint, abort, current_app, render_template, request, send_file
from werkzeug import Response

from companion.store import backups
from companion.web.storage import current_database
from pyramid_core import InputError

blueprint = Blueprint("backups", __name__, url_prefix="/backup")


@blueprint.get("")
def index() -> str:
    return render_template("backup.html", folder=current_database().path.parent)


@blueprint.get("/file")
def download() -> Response:
    content = io.BytesIO(backups.back_up(current_database()))
    return send_file(
        content, "application/octet-stream", as_attachment=True, download_name=backups.file_name()
    )


@blueprint.post("")
def preview() -> str:
    """Only the last file that was chosen is held, in memory, until it is restored."""
    if not (file := request.files.get("backup")):
        raise InputError("choose a backup first")
    content, token = file.read(), secrets.token_hex(8)
    additions = backups.restore(current_database(), content, for_real=False)
    current_app.extensions["backup"] = {token: content}
    return render_template("backup.html", additions=additions, token=token)


@blueprint.post("/restore")
def restore() -> str:
    """Sent twice, it finds nothing more to add."""
    content = current_app.extensions.get("backup", {}).get(request.form.get("token"))
    if content is None:
        abort(400, "That backup is no longer at hand, and nothing was changed. Choose its file again.")
    return render_template("backup.html", additions=backups.restore(current_database(), content))
