"""The live table behind its page, fed with rendered frames."""

import itertools
import re
import time
from types import SimpleNamespace

import numpy as np
import pytest

from companion.store.patience_games import PatienceGames
from companion.table import table as live
from companion.web import create_app
from tests.patience.real_table import told
from tests.vision.filming import Film
from tests.vision.samples import FOLDER
from tests.vision.staging import jpeg
from vision.video import sources

LIVE = "/patience/live"


@pytest.fixture(autouse=True)
def film_time(monkeypatch):
    """Each frame comes a tenth of a second after the last, however slow this machine is."""
    ticks = itertools.count()
    monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=lambda: next(ticks) / 10, sleep=time.sleep))


def send(client, token, film):
    for frame in film.cut():
        picture = {"data": jpeg(frame.image), "content_type": "image/jpeg"}
        if client.post(f"{LIVE}/frames/{token}/small", **picture).json["whole"]:
            client.post(f"{LIVE}/frames/{token}/whole", **picture)


def start(client, film):
    token = client.post(f"{LIVE}/camera/browser").json["token"]
    send(client, token, film)
    return token


def shown(client):
    return client.get(LIVE).text


def saved_moves(database):
    (saved,) = PatienceGames(database).unfinished(source="camera")
    return saved.moves


def test_the_hint_is_drawn_on_the_cards_and_no_picture_is_stored(client, tmp_path):
    start(client, Film().wait().play("draw"))
    parts = shown(client)
    assert parts.count("to-take") == 1
    assert "a king goes alone" in parts.lower()
    assert client.get(f"{LIVE}/picture").mimetype == "image/jpeg"
    assert not any(b"JFIF" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_game_resumes_after_a_restart(client, database):
    film = Film().wait().play("Ks", "draw")
    start(client, film)
    start(create_app(database).test_client(), film.wait().play("6d+7c"))
    (saved,) = PatienceGames(database).unfinished(source="camera")
    assert told(saved.follow().story) == ["deal", "Ks", "draw 3c", "catch-up", "6d+7c"]


def test_photos_now_and_then_continue_the_same_game(client, database):
    for film in (Film(), Film(tilt=20, roll=5).skip("Ks", "6d+7c")):
        client.post("/patience/pictures", data=jpeg(film.picture()), content_type="image/jpeg")
    assert [saved.score for saved in PatienceGames(database).unfinished(limit=5)] == [3]


def test_after_a_foul_the_player_can_carry_on_and_later_moves_are_saved(client, database):
    token = start(client, film := Film().wait().play("5h+8c").take("7h", "6d"))
    assert "was still half covered" in shown(client)
    revision = re.search(r'name="revision" value="(\d+)"', shown(client))[1]
    client.post(f"{LIVE}/carry-on", data={"revision": revision})
    send(client, token, film.play("Ks"))
    for each in (client, create_app(database).test_client()):
        assert 'id="score">5<' in shown(each)


def test_a_photo_from_another_screen_leaves_a_working_camera_alone(client, database):
    token = start(client, film := Film().wait())
    refused, dark = (FOLDER / "showdown.jpg").read_bytes(), jpeg(np.zeros((240, 320, 3), np.uint8))
    answers = [
        client.post("/patience/pictures", data=picture, content_type="image/jpeg").status_code
        for picture in (refused, jpeg(film.picture()), dark)
    ]
    assert answers[:2] == [400, 303]
    send(client, token, film.play("Ks").wait())
    assert [saved.score for saved in PatienceGames(database).unfinished(limit=5)] == [1]
    assert 'id="hint-move"' in shown(client)


def test_the_aiming_guide_names_each_pile(client):
    client.post(f"{LIVE}/start", data={"rules": "apophis"})
    token, bare = (
        start(client, Film()),
        {"data": jpeg(np.zeros((360, 640, 3), np.uint8)), "content_type": "image/jpeg"},
    )
    for _ in range(3):
        if client.post(f"{LIVE}/frames/{token}/small", **bare).json["whole"]:
            client.post(f"{LIVE}/frames/{token}/whole", **bare)
    assert re.findall(r">([\w ]+)</text>", shown(client)) == [
        "Stock",
        "Waste 1",
        "Waste 2",
        "Waste 3",
    ]


def test_a_camera_that_was_replaced_is_told_so(client):
    first = start(client, Film().wait())
    client.post(f"{LIVE}/camera/browser")
    assert client.post(f"{LIVE}/frames/{first}/small").status_code == 409


def test_a_frame_that_is_no_picture_is_refused_and_the_game_goes_on(client, database):
    token = start(client, film := Film().wait())
    assert (
        client.post(f"{LIVE}/frames/{token}/small", data=b"junk", content_type="image/jpeg").status_code
        == 400
    )
    send(client, token, film.play("Ks"))
    assert saved_moves(database) == ["Ks"]


@pytest.mark.parametrize("number", ["", "7", "-1", "film.mp4", "http://127.0.0.1:9/"])
def test_no_request_makes_the_server_open_anything_but_a_listed_camera(client, monkeypatch, number):
    monkeypatch.setattr(sources, "list_cameras", lambda: [sources.CameraName(0, "Webcam")])
    monkeypatch.setattr(sources, "Camera", lambda *_: pytest.fail("a camera was opened"))
    assert client.post(f"{LIVE}/camera/computer", data={"number": number}).status_code in (400, 404)


def test_another_website_cannot_see_the_camera(client):
    start(client, Film().wait())
    for address in ("picture", "news"):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors", "Sec-Fetch-Dest": "image"}
        assert client.get(f"{LIVE}/{address}", headers=headers).status_code == 403
    assert client.get(f"{LIVE}/picture", headers={"Host": "elsewhere.invalid"}).status_code == 400
