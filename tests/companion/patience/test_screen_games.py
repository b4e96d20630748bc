"""Patience on the screen."""

import re

import pytest

from companion.store.database import Database
from companion.web import create_app
from companion.web.components import rules as presets
from pyramid_core import patience
from tests.marks import slow_but_for

WINNABLE = 30  # Its bottom row is 2d Jc 6h 5h As Ad 9d, and its stock begins 2s 7d.


@pytest.mark.parametrize(
    "rules",
    slow_but_for(["standard", "giza"], [*patience.PRESETS, "standard,passes=unlimited,must_play,cover_pair"]),
)
def test_a_winnable_deal_is_won_by_tapping_its_cards(player, rules, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 0)
    player.post("/patience/deals", rules=rules, winnable="")
    assert player.saved.rules == patience.Rules.parse(rules)
    for move in patience.solve(player.saved.replay()).moves:
        for place in move.places:
            assert f'data-place="{place}"' in player.html
        player.post("play", places=" ".join(map(str, move.places)), move=move.kind)
    assert "You won" in player.text
    assert (player.saved.won, player.saved.helped) == (True, False)


def test_house_rules_come_from_the_form(player):
    player.post("/patience/deals", rules="relaxed", passes="unlimited", goal="pyramid", cover_pair="on")
    assert player.saved.rules == patience.Rules(passes=None, goal="pyramid", cover_pair=True)
    player.open("/patience/play")
    assert 'name="cover_pair" checked' in player.html


def test_the_title_keeps_the_preset_that_was_chosen(player):
    player.post("/patience/deals", rules="standard", passes=3)
    assert "Standard (3 passes)" in player.text
    player.post("end")
    assert "rules=standard,passes%3D3" in player.html
    for address in ("/patience/results", "/patience/play"):
        player.open(address)
        assert "Relaxed" not in player.text or 'value="standard" checked' in player.html


def test_rules_that_make_no_sense_are_refused_with_the_reason(player):
    assert "P14" in player.refused("/patience/deals", rules="thirteen", cover_pair="on")
    assert "no stock" in player.refused("/patience/deals", rules="giza", draw=3)


def test_the_chooser_shows_and_describes_every_preset(player):
    player.open("/patience/play")
    assert player.html.count('class="layout-picture"') == len(patience.PRESETS)
    assert presets.BLURBS.keys() == presets.WINNABLE.keys() == patience.PRESETS.keys()
    assert "What many apps call Tut’s Tomb is King Tut" in player.text
    for rules in patience.PRESETS.values():
        beside = sum(len(pile.dealt) if pile.shows == "all" else 1 for pile in rules.piles)
        assert len(presets.miniatures(rules)) >= rules.places + beside


@pytest.mark.parametrize(
    "name", sorted(patience.PRESETS.keys() - {"double", "reserve"})
)  # those take too long
def test_the_chooser_says_how_often_a_preset_can_be_won(name):
    deals, stated = 150, presets.WINNABLE[name]
    solutions = patience.solve_many([patience.numbered_deal(n + 1, name) for n in range(deals)], workers=1)
    standard_error = (stated * (1 - stated) / deals) ** 0.5
    assert abs(sum(each.winnable for each in solutions) / deals - stated) < 3 * standard_error


def test_a_typed_number_that_cannot_be_won_is_never_dealt_as_winnable(player):
    assert patience.solve(patience.numbered_deal(1)).winnable is False
    assert "Deal 1 cannot be won" in player.refused("/patience/deals", number=1, winnable="")
    assert player.games.latest() is None
    player.post("/patience/deals", number=WINNABLE, winnable="")
    assert player.saved.deal == WINNABLE


def test_a_winnable_deal_is_as_hard_as_was_asked(player, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 0)
    player.post("/patience/deals", winnable="", difficulty="hard")
    assert patience.difficulty(player.saved.replay()) == "hard"
    assert "is hard" in player.refused(
        "/patience/deals", winnable="", difficulty="easy", number=player.saved.deal
    )


def test_asking_why_not_counts_as_help_and_plays_nothing(player):
    player.deal(WINNABLE)
    answer = player.client.post(f"{player.address}/why-not", data={"revision": 0, "move": "draw"})
    assert answer.json["reason"] == patience.why_not(player.saved.replay(), "draw").reason
    assert (player.saved.helped, player.saved.moves) == (True, [])


def test_every_unfinished_game_can_be_reached(player):
    for _ in range(32):
        player.games.create(patience.Game(patience.numbered_deal(1)), source="screen")
    player.open("/patience")
    found = set()
    for link in ("All 32 unfinished games", "Older"):
        address = re.search(rf'href="([^"]+)">{link}', player.html)[1]
        player.open(address if address.startswith("/") else player.address + address)
        found |= set(re.findall(r"/patience/games/(\d+)", player.html))
    assert len(found) == 32


def test_the_page_never_holds_a_face_down_card(player):
    player.deal(WINNABLE, "thirteen")
    position = player.saved.replay().position
    assert set(re.findall(r'data-card="(\w+)"', player.html)) == {
        *map(str, position.pyramid[21:]),
        str(position.stock_top),
    }
    refusal = player.refused("play", places="15 16")
    assert not any(card.pretty in refusal for card in position.pyramid[:21])


def test_the_page_never_holds_the_stock(player):
    player.deal(WINNABLE)
    player.post("hint")
    for card in player.saved.replay().position.stock:
        assert not re.search(rf"\b({card}|{card.pretty})(?!\w)", player.html)


def test_an_illegal_move_is_refused_with_its_rule(player):
    player.deal(WINNABLE)
    assert player.refused("play", places="21 23") == "2♦ and 6♥ make 8, not 13 (P4)."
    assert player.refused("play", move="Kh") == "K♥ is still covered by 5♥ and A♠ (P3)."
    assert player.saved.moves == []


def test_undo_takes_a_move_back_and_counts_as_help(player):
    player.deal(WINNABLE)
    player.play("2d+Jc", "draw")
    player.post("undo")
    assert (player.saved.moves, player.saved.helped) == (["2d+Jc"], True)


def test_a_hint_comes_only_when_asked_for(player):
    player.deal(WINNABLE)
    player.open(f"{player.address}?hint=1")
    assert 'id="hint"' not in player.html
    player.post("hint")
    assert re.search(r'value="([^"]+)"[^>]* id="follow"', player.html)[1] == str(
        patience.hint(player.saved.replay()).move
    )
    assert player.saved.helped


def test_a_second_tap_from_a_stale_page_does_nothing(player):
    player.deal(WINNABLE)
    player.play("draw")
    assert "moved on" in player.refused("play", 409, move="draw", revision=0)
    assert player.saved.moves == ["draw"]


def test_a_deal_that_is_sent_again_is_dealt_once(client):
    answers = [client.post("/patience/deals", headers={"Idempotency-Key": key}) for key in "aab"]
    assert [answer.location[-1] for answer in answers] == ["1", "1", "2"]


def test_a_game_is_deleted_only_after_a_question(player):
    player.deal(WINNABLE)
    assert player.refused("delete", ask="on") == "Delete this game for good?"
    assert player.saved


def test_a_game_resumes_after_a_restart(player, database):
    player.deal(WINNABLE, "relaxed")
    player.play("2d+Jc", "draw", "draw")
    before = player.html
    database.close()
    reopened = Database(database.path.parent)
    player.client = create_app(reopened).test_client()
    player.open("/patience")
    player.open(re.search(r'href="(/patience/games/\d+)"', player.html)[1])
    assert player.html == before
    reopened.close()


def test_an_ended_game_takes_no_move_until_it_is_reopened(player):
    player.deal(WINNABLE)
    player.post("end")
    assert player.refused("play", move="draw") == "That game has been ended."
    player.post("reopen")
    player.play("draw")
    assert player.saved.moves == ["draw"]


def test_a_deleted_game_is_gone(player):
    player.deal(WINNABLE)
    address = player.address
    player.post("delete")
    assert "Carry on" not in player.text
    assert player.client.get(address).status_code == 404


def test_a_certain_win_is_not_hedged(player):
    player.deal(3, "giza")
    player.post("hint")
    assert "Following the hints wins 100% of the time" in player.text


def test_each_of_three_wastes_has_the_number_that_the_hints_use(player):
    player.deal(3, "apophis")
    player.play("draw")
    assert re.findall(r"<span>(Waste \d)<br><b>1</b> card<", player.html) == ["Waste 1", "Waste 2", "Waste 3"]


def test_deal_at_random_pays_no_heed_to_a_typed_number(player):
    player.post("/patience/deals", number=30, random="")
    assert player.saved.deal != 30


def test_a_lost_game_is_offered_another_pass(player):
    player.deal(30)
    game = patience.Game("Pyramid: 9c Qd 2d" + " --" * 25 + "; Stock: empty; Waste (top first): 4d As Jh")
    player.games.save(1, game)
    player.open(player.address)
    assert "Allow another pass" in player.text
    player.post("another-pass")
    player.play("redeal")
    assert (player.saved.rules.passes, player.saved.helped, player.saved.is_over) == (2, True, False)
