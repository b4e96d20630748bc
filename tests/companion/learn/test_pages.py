"""My hand, the practice table and the demonstration."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from companion.night.state import Settings
from companion.store.nights import Nights
from companion.web.learn import practice
from companion.web.learn.practice_hand import HERO, PracticeHand
from pyramid_core import poker
from pyramid_core.poker.actions import Bet, Deal, Fold, Raise
from tests.vision.staging import jpeg, photograph, pyramid

HAND = ["9h", "As", "Kd", "Kc", "2c", "3c", "4c"]
AS_JSON = {"Accept": "application/json"}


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


def ask(client, **form):
    return client.post("/poker/my-hand", data={"card": HAND[1:], "players": 2, **form}, headers=AS_JSON)


def test_my_hand_reads_the_betting_that_is_tapped_in(client):
    flips = {"flipped": "2c", "cards-0": ["", "", "", "Jh", "", ""]}
    assert "what did Opponent 1 do?" in words(ask(client, **flips))
    said = words(ask(client, bets="b", ante="0.50", **flips))
    assert "Opponent 1 bet once." in said
    assert "Call+$" in said
    assert "The pot is $1.50" in said
    assert "not tapped in" not in said
    assert "not tapped in, for Opponent 1" in words(ask(client, bets="b", flipped="2c"))
    assert "Everyone else has folded" in words(ask(client, bets="kbf"))
    assert "You have folded" in words(ask(client, bets="bf"))


def test_bets_that_no_longer_fit_the_table_are_dropped_from_there_on(client):
    assert 'name="bets" value="b"' in ask(client, bets="brr", raises="0").text
    assert ask(client, bets="<b>").status_code == 400


def test_a_price_without_a_pot_is_asked_about(client):
    assert "what is in the pot" in ask(client, **{"to-call": "2"}).json["error"]


def test_the_flips_outlast_everyone_folding(client):
    assert re.search(r'value="As"[^>]* checked', ask(client, flipped="As", **{"folded-0": "on"}).text)


def test_my_hand_takes_the_bets_from_a_night_and_leaves_it_untouched(client, database):
    nights = Nights(database)
    number = nights.start(poker.Table.start({"Ann": 20, "Bo": 20, "Cy": 20}), Settings("bets", 20))

    def play(*actions):
        nights.change(number, nights.get(number).version, lambda night: night.play(actions))

    play(Deal(), Bet("Ann"), Raise("Bo"))
    assert "Yes, I am Cy" in words(client.get("/poker/my-hand"))
    before = nights.get(number)
    said = words(ask(client, night=f"{number}:Cy"))
    assert re.search("Ann bet once|Bo raised once", said)
    assert "The pot is $6, and it is your turn" in said
    assert nights.get(number) == before
    play(Fold("Cy"), Fold("Ann"))
    assert "the table is on hand 2" in words(ask(client, night=f"{number}:Cy", **{"hand-number": 1}))
    assert "not dealt into" in ask(client, night=f"{number}:Di").json["error"]


def test_choices_are_graded_and_the_tally_runs_on(client):
    answer = client.post("/poker/practice", data={"opponents": 1, "against": "caller"}, follow_redirects=True)
    for hands in (1, 2):
        while "Your choices" not in answer.text:
            move = re.search(r'id="(?:lay|flip-\d|raise|bet|call)" name="move" value="(\w+)">', answer.text)[
                1
            ]
            form = fields_of(answer) | {"move": move}
            answer = client.post("/poker/practice/table", data=form, follow_redirects=True)
        assert "In all, you gave up about $" in words(answer)
        assert f"Where you lose most In {hands} hand" in words(answer)
        assert "Ann (caller)" in words(answer)
        form = fields_of(answer) | {"next": ""}
        answer = client.post("/poker/practice/table", data=form, follow_redirects=True)


def test_the_demonstration_explains_a_flip_from_the_strategy(client):
    assert "The strategy " in words(client.get("/poker/demo?step=6"))
