"""My hand, the practice table and the demonstration."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from companion.web.learn import practice
from companion.web.learn.practice_hand import HERO, PracticeHand
from pyramid_core import poker
from tests.vision.staging import jpeg, photograph, pyramid

HAND = ["9h", "As", "Kd", "Kc", "2c", "3c", "4c"]


@pytest.fixture(autouse=True)
def same_cards_every_time(monkeypatch):
    monkeypatch.setattr(practice, "_new_seed", lambda: 5)


def words(answer):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", answer.text)).replace("\ufe0e", "").split())


def fields_of(answer):
    return dict(parse_qsl(urlsplit(answer.request.url).query))


def test_my_hand_is_arranged_and_stored_nowhere(client, tmp_path):
    def stored():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = stored()
    answer = client.post("/poker/my-hand", data={"card": HAND, "players": 4, "pot": "$9", "to-call": "1"})
    assert poker.arrange(HAND, 4).pyramid.pretty in words(answer)
    assert "Raise." in words(answer)
    assert stored() == before
    assert "no-store" in answer.headers["Cache-Control"]


def test_my_hand_names_a_card_that_an_opponent_has_too(client):
    form = {"card": HAND, "players": 2, "cards-0": ["As", "", "", "", "", ""]}
    answer = client.post("/poker/my-hand", data=form, headers={"Accept": "application/json"})
    assert answer.status_code == 400
    assert "As" in answer.json["error"]


def test_my_hand_is_read_from_a_picture(client):
    picture = jpeg(photograph(pyramid(HAND[:6])))
    cards = client.post("/poker/my-hand/read", data=picture, content_type="image/jpeg").json["cards"]
    assert {seen["card"] for seen in cards} == set(HAND[:6])


@pytest.mark.parametrize(("opponents", "deal"), [(1, 6), (7, 6), (6, 7), (5, 8)])
def test_a_practice_hand_shows_no_hidden_card_and_can_be_stepped_through(client, opponents, deal):
    answer = client.post(
        "/poker/practice", data={"opponents": opponents, "deal": deal}, follow_redirects=True
    )
    hand = PracticeHand.from_fields(fields_of(answer)).game.hand
    assert set(re.findall(r'data-card="(\w\w)"', answer.text)) == set(map(str, hand.seat(HERO).dealt))
    while advised := re.search(r'id="follow" name="move" value="(\w+)"', answer.text):
        form = fields_of(answer) | {"move": advised[1]}
        answer = client.post("/poker/practice/table", data=form, follow_redirects=True)
    game = PracticeHand.from_fields(fields_of(answer)).game
    assert (game.hand, sum(game.table.stacks.values())) == (None, 20 * (opponents + 1))
    last = client.get("/poker/practice/replay", query_string=fields_of(answer) | {"step": 999})
    assert f"{len(game.actions)} of {len(game.actions)}" in words(last)


@pytest.mark.parametrize(
    "query", ["", "game=6", "game=6.1.1.9.20.20", "game=6.1.1.0.0.20.20", "game=6.1.1.0.20.20&moves=r"]
)
def test_a_spoilt_address_says_so(client, query):
    answer = client.get(f"/poker/practice/table?{query}")
    assert (answer.status_code, "start a new game" in answer.text) == (400, True)


def test_the_demonstration_narrates_from_the_deal_to_the_ruling(client):
    assert "will each win a third of the pot" in words(client.get("/poker/demo"))
    assert "In all" in words(client.get("/poker/demo?step=999"))
