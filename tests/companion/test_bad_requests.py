"""Whatever is sent, the answer is a plain message and never a 500."""

import functools
import io
import random
import re

import pytest
from PIL import Image

from companion.web import uploads
from companion.web.patience import table
from pyramid_core import patience
from tests.vision import samples

SAMPLE = (samples.FOLDER / "patience.jpg").read_bytes()
AS_JSON = {"Accept": "application/json"}
READERS = ("/patience/pictures", "/api/v1/read?kind=patience")


def bare_table():
    file = io.BytesIO()
    Image.new("RGB", (320, 240), "darkgreen").save(file, "PNG")
    return file.getvalue()


def upload(client, address, picture):
    return client.post(address, data={"picture": (io.BytesIO(picture), "table.jpg")}, headers=AS_JSON)


@pytest.mark.parametrize("address", READERS)
@pytest.mark.parametrize(
    ("picture", "message"),
    [
        pytest.param(b"", "is empty", id="empty"),
        pytest.param(SAMPLE[:5000], "cut off", id="cut off"),
        pytest.param(b"%PDF-1.7", "not a picture", id="a document"),
        pytest.param(bare_table(), "No cards were found. ", id="no pyramid"),
    ],
)
def test_a_picture_that_cannot_be_used_is_told_why(client, address, picture, message):
    answer = upload(client, address, picture)
    assert answer.status_code == 400
    assert message in answer.json["error"]


@pytest.mark.parametrize("address", READERS)
def test_a_missing_picture_is_asked_for(client, address):
    assert "No picture came" in client.post(address, headers=AS_JSON).json["error"]


@pytest.mark.parametrize(
    ("address", "kind", "megabytes"),
    [
        ("/patience/pictures", "multipart/form-data; boundary=x", 60),
        ("/api/v1/read", "image/jpeg", 60),
        ("/patience/games", "application/x-www-form-urlencoded", 1),
        ("/api/v1/solve", "text/plain", 1),
    ],
)
def test_too_large_a_body_is_refused_unread(client, address, kind, megabytes):
    body = io.BytesIO(b"x")
    claim = {"CONTENT_LENGTH": str(megabytes * 1_000_000 + 1), "wsgi.input": body}
    answer = client.post(address, content_type=kind, environ_overrides=claim, headers=AS_JSON)
    assert answer.status_code == 413
    assert answer.json["error"] == f"That is larger than the limit of {megabytes} MB."
    assert body.tell() == 0


def test_the_app_takes_as_large_a_picture_as_the_reader():
    from vision.pictures import MAX_BYTES

    assert uploads.MAX_PICTURE_BYTES == MAX_BYTES


def test_only_a_few_large_uploads_are_held_at_once(app, client):
    large = bytes(uploads.MAX_TEXT_BYTES + 1)
    places = app.extensions["large_uploads"]
    for _ in range(uploads.MOST_LARGE_UPLOADS):
        places.acquire()
    assert client.post("/api/v1/read", data=large).status_code == 503
    places.release()
    assert [client.post("/api/v1/read", data=large).status_code for _ in range(2)] == [400, 400]


def test_a_person_gets_a_page_and_a_program_gets_json(client):
    assert "<h1>Nothing here</h1>" in client.get("/nowhere").text
    assert client.get("/api/v1/nowhere").json == {"error": "There is nothing at this address."}
    assert client.get("/api/v1/hint").json == {"error": "This address does not take a GET request."}


@pytest.mark.parametrize("number", ["9" * 19, "9" * 5000, "-1", "٣"], ids=["long", "vast", "minus", "Arabic"])
def test_an_odd_number_in_an_address_finds_nothing(client, number):
    assert client.get(f"/patience/games/{number}").status_code == 404


@pytest.mark.parametrize(
    "body", [b"[" * 100_000, b"9" * 5000, b"\xff\xfe{", b"NaN"], ids=["deep", "vast", "bytes", "NaN"]
)
def test_odd_json_is_refused(client, body):
    assert client.post("/api/v1/hint", data=body, content_type="application/json").status_code == 400


ODD_TEXT = ["", " ", "0", "1", "-1", "27", "99", "1.5", "9" * 18, "9" * 30, "²", "\0", "<b>", "x" * 20_000]
FIELDS = {
    "rules": [
        "tuts-tomb",
        "double",
        "microsoft",
        "giza",
        "thirteen",
        "rows=1",
        "rows=2,for_score",
        "passes=0",
        "packs=2",
    ],
    "cards": [samples.PYRAMID, "Rules: rows=1\nKs", "Rules: nonsense"],
    "move": ["draw", "draw K", "redeal", "Jd+2s", "2d+Jc", "K", "waste 4", "stock empty", "6d@9.9+7"],
    "places": ["21 22", "waste", "stock under", "21 21", "98"],
    "place": ["waste", "stock", "under", "27", "98", "column3", "attic"],
    "card": ["7h", "K", "empty"],
    **{
        name: []
        for name in [
            "passes",
            "goal",
            "draw",
            "reserve",
            "number",
            "deals",
            "score",
            "deals_begun",
            "step",
            "skip",
        ]
    },
}


@pytest.mark.slow
def test_no_patience_form_breaks_the_app(app, client, monkeypatch):
    monkeypatch.setattr(patience, "hint", functools.partial(patience.hint, effort=0.02))
    chance = random.Random(1)
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith("patience")]
    rules = [rule for rule in rules if not rule.endpoint.endswith(("delete", "sample", "news"))]
    rules = [rule for rule in rules if not rule.endpoint.startswith("patience_cameras")]
    client.post("/patience/series", data={"deals": 50})
    client.post("/patience/deals", data={"number": 30})
    client.post("/patience/games", data={"cards": samples.PYRAMID})
    statuses = set()
    for rule in [*rules, *[rule for rule in rules if "<any" in rule.rule] * 5] * 10:
        address = re.sub(r"<any.*>", chance.choice(list(table.ACTIONS)), rule.rule)
        address = re.sub(r"<[^>]+>", chance.choice("12"), address)
        page = re.sub(r"(?:(?<=\d)|(?<=live))/[\w-]+$", "", address)
        game = client.get(page).text if "POST" in rule.methods else ""
        fields = {"revision": re.findall(r'name="revision" value="(\d+)"', game)}
        for name in chance.sample(sorted(FIELDS), 6):
            fields[name] = chance.choice(chance.choice([FIELDS[name] or ODD_TEXT, ODD_TEXT]))
        sent = {"method": "POST", "data": fields} if "POST" in rule.methods else {"query_string": fields}
        statuses.add(client.open(address, follow_redirects=True, **sent).status_code)
    assert {200, 400} <= statuses <= {200, 400, 404, 409}


@pytest.mark.parametrize(
    ("name", "sound"),
    [
        ("hint", {"deal": "Rules: rows=1\nKs", "rules": "rows=1", "moves": []}),
        ("solve", {"deal": patience.numbered_deal(30).one_line(), "objective": "win", "moves": []}),
        ("settle", {"seats": [{"name": "A", "pyramid": "As Kd Kc 2c 3c 4c"}, {"name": "B"}], "pot": 3}),
        ("settle-up", {"books": "A 500\nB -500", "currency": "$", "cents": True}),
        ("arrange", {"cards": "As Kd Kc 2c 3c 4c", "players": 2}),
    ],
)
def test_no_json_breaks_the_api(client, name, sound):
    odd = [None, True, -1, 0, 10**30, 1.5, "", "\ud800", "x" * 20_000, {}]
    odd += [[value] * 2 for value in odd]
    odd += [
        [{"name": "A", field: value}, {"name": "B"}] for field in ("name", "pyramid", "paid") for value in odd
    ]
    assert client.post(f"/api/v1/{name}", json=sound).status_code == 200
    for field in sound:
        for value in odd:
            assert client.post(f"/api/v1/{name}", json=sound | {field: value}).status_code in (200, 400)
