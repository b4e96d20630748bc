"""Pictures in and out. They are only ever in memory, and nothing here opens an address or a file."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from flask import Blueprint, Response, abort, request

from companion.web.components.fields import whole_number
from companion.web.components.rules import chosen
from companion.web.live.current import ADDRESS, WAIT_SECONDS, current_table
from companion.web.slow_work import READERS
from companion.web.uploads import uploaded_picture

if TYPE_CHECKING:
    from vision.pictures import Pixels

blueprint = Blueprint("live_cameras", __name__, url_prefix=ADDRESS)

MAX_FRAME_BYTES = 8 * 2**20
LONGEST_SIDE_SHOWN = 1440


@blueprint.post("/cameras")  # not a GET: on some systems, listing the cameras switches each on for a moment
def list_own() -> list[dict[str, object]]:
    from vision.video.sources import list_cameras, permission_advice

    cameras = list_cameras()
    if not cameras and (advice := permission_advice()):
        abort(404, f"No camera was found on the computer. {advice}")
    return [camera._asdict() for camera in cameras]


@blueprint.post("/camera/computer")
def use_own() -> dict[str, str]:
    from vision.video.sources import Camera, list_cameras

    number = whole_number("number", "A camera’s number")
    if number is None or number not in [camera.number for camera in list_cameras()]:
        abort(404, "The computer has no such camera. It may have been unplugged, or be in use.")
    current_table().use_own_camera(partial(Camera, number))
    return {}


@blueprint.post("/camera/browser")
def use_browser() -> dict[str, str]:
    return {"token": current_table().use_browser("window" if "window" in request.args else "browser")}


@blueprint.post("/camera/stop")
def stop() -> dict[str, str]:
    current_table().stop_camera()
    return {}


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


@blueprint.post("/photo")
def photo() -> dict[str, object]:
    """With `rules`, which are those that were offered as fitting it, the photo begins another game."""
    from vision.pictures import load_picture

    afresh = chosen() if "rules" in request.form else None
    with READERS:
        picture = load_picture(uploaded_picture())
        advice = current_table().take_photo(picture, afresh, insist="insist" in request.form)
    return {"advice": advice}


@blueprint.get("/picture")
def picture() -> Response:
    """The newest picture, for a page that is not the camera itself. It waits for one newer than `after`."""
    import cv2

    news = current_table().picture.after(whole_number("after", "The version"), WAIT_SECONDS)
    if news is None:
        return Response(status=204)
    version, pixels = news
    if pixels is None:
        return Response(status=204, headers={"Version": str(version)})
    if (scale := LONGEST_SIDE_SHOWN / max(pixels.shape)) < 1:
        size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
        method = cv2.INTER_LINEAR if scale > 0.5 else cv2.INTER_AREA
        pixels = cv2.resize(pixels, size, interpolation=method).astype("uint8", copy=False)
    jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes()
    return Response(jpeg, mimetype="image/jpeg", headers={"Version": str(version)})


def _frame() -> Pixels:
    from vision.pictures import load_picture
    from vision.video.sources import MOST_FRAME_PIXELS

    request.max_content_length = MAX_FRAME_BYTES
    with READERS:
        frame = load_picture(uploaded_picture())
    if frame.shape[0] * frame.shape[1] > MOST_FRAME_PIXELS:
        abort(413, "That frame is larger than 8K, the most that can be followed.")
    return frame
