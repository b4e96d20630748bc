"""My hand, the practice table and the demonstration."""

import html
import random
import re
from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import pytest

from companion.night.state import Settings
from companion.store.nights import Nights
from companion.web.learn import practice
from companion.web.learn.practice_hand import HERO, MIXED, PracticeHand, advice_for
from pyramid_core import poker
from pyramid_core.cards import DECK
from pyramid_core.poker.actions import Bet, Deal, Fold, Paid, Raise, Rename, Void, Winners
from pyramid_core.poker.ranking.pack import MAX_PLAYERS
from pyramid_core.poker.strategy.computer import STYLES
from tests.vision.staging import jpeg, photograph, pyramid

HAND = ["9h", "As", "Kd", "Kc", "2c", "3c", "4c"]
AS_JSON = {"Accept": "application/json"}


@pytest.fixture(autouse=True)
def same_cards_every_time(monkeypatch):
    monkeypatch.setattr(practice, "_new_seed", lambda: 5)


def words(answer):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", answer.text)).replace("\ufe0e", "").split())


def laid(answer):
    return re.findall(r'id="flipped-(\w\w)"', answer.text)


def hidden_fields(answer):
    """What My hand's answer asks to be told again."""
    head = answer.text.partition("</div>")[0]
    return dict(re.findall(r'type="hidden" name="([\w-]+)" value="([^"]*)"', head))


def to_do(answer):
    return tuple(
        re.findall(r"data-(?:headline|why)>(.*?)</p>", re.sub(r"</?span[^>]*>|\n|\ufe0e", "", answer.text))
    )


def fields_of(answer):
    return dict(parse_qsl(urlsplit(answer.request.url).query))


def test_my_hand_is_arranged_and_stored_nowhere(client, tmp_path):
    def stored():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = stored()
    answer = client.post("/poker/my-hand", data={"card": HAND, "players": 4, "pot": "$9", "to-call": "1"})
    assert laid(answer) == list(map(str, poker.arrange(HAND, 4).pyramid.cards))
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
    assert "You gave nothing up." in words(answer)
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
    flips = {"flipped": "3", "cards-0": ["", "", "", "Jh", "", ""]}
    assert "What did Opponent 1 do?" in words(ask(client, **flips))
    said = words(ask(client, bets="b", ante="0.50", **flips))
    assert "Opponent 1 bet once." in said
    assert "Call+$" in said
    assert "Pot $1.50" in said
    assert "not tapped in" not in said
    assert "not tapped in, for Opponent 1" in words(ask(client, bets="bc", flipped="3"))
    assert "Tap the cards that you have flipped" in words(ask(client, bets="bckk"))
    assert "Everyone else has folded" in words(ask(client, bets="kbf"))
    assert "You have folded" in words(ask(client, bets="bf"))
    assert "The betting is over" in words(ask(client, bets="kk" * 5))


def test_the_first_to_act_is_advised_and_making_the_flip_changes_nothing(client):
    before = ask(client, dealer=1)
    headline, why = to_do(before)
    bet = re.fullmatch(r"Flip \w+[♣♦♥♠], then (check|bet)\.", headline.strip())[1]
    assert len(re.findall(r"\.(?!\d)", why)) == 1
    after = ask(client, dealer=1, flipped=hidden_fields(before)["advised-0"])
    assert [part.strip() for part in to_do(after)] == [f"{bet.title()}.", why]


def test_the_flip_that_is_advised_stays_from_tap_to_tap_and_is_in_the_mix(client):
    answer = ask(client, players=4)
    first, card = hidden_fields(answer)["advised-0"], re.search(r"\w+[♣♦♥♠]", to_do(answer)[0])[0]
    for bets in ("k", "kk", "kkb"):
        answer = ask(client, **hidden_fields(answer) | {"players": 4, "bets": bets})
        assert hidden_fields(answer)["advised-0"] == first
        assert card in re.search("data-flip-mix>(.*)", answer.text)[1]


def test_a_fold_that_was_ticked_outlasts_the_first_bet(client):
    answer = ask(client, players=4, bets="1", flipped=["3", "4"])
    bets = re.search(r'id="bet"[^>]*data-bets="(\w+)"', answer.text)[1]
    said = words(ask(client, players=4, bets=bets, flipped=["3", "4"]))
    assert re.search(r"Opponent 2 [^O]*(Opponent 2, [^O]*){6}folded", said)
    assert "Round 2 · Pot $5" in said


def test_another_number_of_players_lays_the_pyramid_again_only_until_play_begins(client):
    cards = ["Ah", "Kd", "Qs", "Qc", "9c", "4c"]
    while len({poker.arrange(cards, players).pyramid for players in (2, 8)}) == 1:
        cards = list(map(str, random.Random(str(cards)).sample(DECK, 6)))
    two = ask(client, card=cards)
    again = hidden_fields(two) | {"card": cards, "players": 8}
    assert laid(ask(client, **again)) != laid(two) == laid(ask(client, **again, flipped="0"))


def test_bets_that_no_longer_fit_the_table_are_dropped_from_there_on(client):
    assert 'name="bets" value="b"' in ask(client, bets="brr", raises="0").text
    assert ask(client, bets="<b>").status_code == 400


def test_a_price_without_a_pot_is_asked_about(client):
    assert "what is in the pot" in ask(client, **{"to-call": "2"}).json["error"]


def test_the_flips_outlast_everyone_folding_and_a_card_being_mended(client):
    assert re.search(r'id="flipped-As"[^>]* checked', ask(client, flipped="0", bets="0").text)
    assert hidden_fields(ask(client, card=["", *HAND[2:]], flipped="2", bets="b")) == {
        "dealer": "0",
        "flipped": "2",
        "bets": "b",
    }


@pytest.fixture
def play(database):
    """Plays on in night 1."""
    nights = Nights(database)
    nights.start(poker.Table.start({"Ann": 20, "Bo": 20, "Cy": 20}), Settings("bets", 20))
    return lambda *actions: nights.change(1, nights.get(1).version, lambda night: night.play(actions))


def test_my_hand_takes_the_bets_from_a_night_and_leaves_it_untouched(client, database, play):
    play(Deal(), Bet("Ann"), Raise("Bo"))
    assert "Yes, I am Cy" in words(ask(client, card=[]))
    before = Nights(database).get(1)
    answer = ask(client, night="1:Cy")
    assert re.search("Ann bet once|Bo raised once", words(answer))
    assert "The pot is $6, and it is your turn" in words(answer)
    assert Nights(database).get(1) == before
    play(Fold("Cy"), Fold("Ann"))
    assert laid(ask(client, night="1:Cy", **hidden_fields(answer))) == []
    assert "Nobody at the table is called Di" in words(ask(client, night="1:Di"))


def test_cards_that_are_entered_before_the_last_pot_is_paid_are_for_the_next_hand(client, play):
    play(Paid({"Ann": 3, "Bo": 3, "Cy": 3}))
    early = ask(client, night="1:Bo")
    assert to_do(early) == ("Lay it like this, and wait to be dealt in.",)
    play(Winners([["Ann"] * 3]))
    assert "Hand 2, round 1. The pot is $3" in words(ask(client, night="1:Bo", **hidden_fields(early)))


def test_a_misdeal_is_noticed_whatever_has_happened_since(client, play):
    play(Deal())
    held = hidden_fields(ask(client, night="1:Bo"))
    for actions in ([Void()], [Rename("Cy", "Cyd")], [Deal(), Bet("Ann")]):
        play(*actions)
    answer = ask(client, night="1:Bo", **held)
    assert ("That was a misdeal" in words(answer), laid(answer)) == (True, [])


@pytest.mark.parametrize("hands", [8, pytest.param(500, marks=pytest.mark.slow)])
def test_practice_by_the_advice_alone_is_graded_good_in_every_action(hands):
    """The grades are worked out afresh, as after a restart."""
    chance, graded = random.Random(0), Counter()
    for seed in range(hands):
        deal = chance.choice([6, 6, 7, 8])
        opponents = chance.choice([1, 1, 2, 3, MAX_PLAYERS[deal] - 1])
        hand = PracticeHand.first(opponents, deal, seed, chance.choice([*STYLES, MIXED]))
        hand.let_computers_play()
        while hand.game.hand:
            hand.play(hand.move_of(advice_for(poker.View.on_turn(hand.game.hand)).action))
            hand.let_computers_play()
        advice_for.cache_clear()
        for _, grade in PracticeHand.from_fields(hand.fields).grades():
            assert (grade.loss, grade.best) == (0, grade.action)
            graded[grade.action.do] += 1
    assert graded.keys() >= {"arrange", "flip", "check", "bet", "call", "fold"}


def test_choices_are_graded_and_the_tally_runs_on(client):
    answer = client.post("/poker/practice", data={"opponents": 1, "against": "caller"}, follow_redirects=True)
    for hands in (1, 2):
        while "Your choices" not in answer.text:
            move = re.search(
                r'id="(?:lay|flip-\d|raise|bet|call)"[^>]* name="move" value="(\w+)">', answer.text
            )[1]
            form = fields_of(answer) | {"move": move}
            answer = client.post("/poker/practice/table", data=form, follow_redirects=True)
        assert "In all, you gave up about $" in words(answer)
        assert f"Where you lose most In {hands} hand" in words(answer)
        assert "Ann (caller)" in words(answer)
        form = fields_of(answer) | {"next": ""}
        answer = client.post("/poker/practice/table", data=form, follow_redirects=True)


def test_the_demonstration_explains_a_flip_from_the_strategy(client):
    assert "good flips" in words(client.get("/poker/demo?step=6"))
