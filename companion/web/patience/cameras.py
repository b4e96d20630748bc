"""Pictures in and out. They are only ever in memory, and nothing here opens an address or a file."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from flask import Blueprint, Response, abort, request
from werkzeug import Response as AnyResponse

from companion.table.photos import as_jpeg
from companion.web.components.fields import whole_number
from companion.web.patience.table import WAIT_SECONDS, current_table, to_the_table
from companion.web.readers import decode_frame
from companion.web.uploads import uploaded_picture
from pyramid_core import InputError

if TYPE_CHECKING:
    from vision.pictures import Pixels

blueprint = Blueprint("patience_cameras", __name__, url_prefix="/patience/live")

MAX_FRAME_BYTES = 8 * 2**20


@blueprint.before_request
def load_opencv() -> None:
    import_module("vision")  # Threads that enter the package by different modules can deadlock.


@blueprint.post("/cameras")  # not a GET: on some systems, listing the cameras switches each on for a moment
def list_own() -> list[dict[str, object]]:
    from vision.video.sources import list_cameras, permission_advice

    cameras = list_cameras()
    if not cameras and (advice := permission_advice()):
        abort(404, f"No camera was found on the computer. {advice}")
    return [camera._asdict() for camera in cameras]


@blueprint.post("/camera/computer")
def use_own() -> AnyResponse:
    from vision.video.sources import Camera, list_cameras

    number = whole_number("number", "A camera’s number")
    if number is None or number not in [camera.number for camera in list_cameras()]:
        abort(404, "The computer has no such camera. It may have been unplugged, or be in use.")
    current_table().use_own_camera(partial(Camera, number))
    return to_the_table()


@blueprint.post("/camera/browser")
def use_browser() -> dict[str, str]:
    return {"token": current_table().use_browser("window" if "window" in request.args else "browser")}


@blueprint.post("/camera/stop")
def stop() -> AnyResponse:
    current_table().stop_camera()
    return to_the_table()


@blueprint.post("/frames/<token>/small")
def small_frame(token: str) -> dict[str, object]:
    """A browser sends a small copy of each frame, and the whole of only those that are worth reading."""
    if not current_table().is_camera(token):
        abort(409, "This camera was stopped, or another has taken over.")
    pace, wants_whole = current_table().notice(token, _frame())
    return {"pace": pace, "whole": wants_whole}


@blueprint.post("/frames/<token>/whole")
def whole_frame(token: str) -> dict[str, str]:
    if current_table().is_camera(token):
        current_table().look(token, _frame())
    return {}


@blueprint.get("/picture")
def picture() -> Response:
    """The `photo` with that token; or else, for a page that is not the camera, a frame newer than `after`."""
    table = current_table()
    if token := request.args.get("photo"):
        shot = table.state.now[1].photo
        if shot is None or shot.token != token:
            abort(404, "That photo is no longer kept.")
        return Response(shot.jpeg, mimetype="image/jpeg", headers={"Cache-Control": "no-store"})
    if (news := table.frame.after(whole_number("after", "The version"), WAIT_SECONDS)) is None:
        return Response(status=204)
    version, pixels = news
    headers = {"Version": str(version), "Cache-Control": "no-store"}
    if pixels is None:
        return Response(status=204, headers=headers)
    return Response(as_jpeg(pixels), mimetype="image/jpeg", headers=headers)


def _frame() -> Pixels:
    request.max_content_length = MAX_FRAME_BYTES
    return decode_frame(_decoded, uploaded_picture())


def _decoded(picture: bytes) -> Pixels:
    from vision.pictures import load_picture
    from vision.video.sources import MOST_FRAME_PIXELS

    frame = load_picture(picture)
    if frame.shape[0] * frame.shape[1] > MOST_FRAME_PIXELS:
        raise InputError("That frame is larger than 8K, the most that can be followed.")
    return frame
