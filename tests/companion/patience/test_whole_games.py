"""Whole games through the app, with gaps, misreads, corrections, undos and restarts.

At each step, whatever the page shows as known is compared with the true deck. GAMES=20 plays more of them.
"""

import os
import random
import re

import pytest

from pyramid_core import patience
from pyramid_core.cards import DECK
from pyramid_core.patience.follow import Glimpse
from tests.marks import slow_but_for

GAMES = int(os.environ.get("GAMES", "1"))
MOST_MOVES = 400


def fair_game(rules, chance, *, to_win):
    """Every position of a game that is played to its end, and the moves between them."""
    start = chance.randrange(1, 10**6)
    game = patience.Game(
        patience.numbered_deal(patience.winnable_deal(rules, start) if to_win else start, rules)
    )
    line = iter(patience.solve(game).moves if to_win else ())
    while not game.is_over:
        assert len(game.moves) < MOST_MOVES
        legal = game.legal_moves()
        game.play(next(line, None) or chance.choice([legal[0]] * 4 + legal))
    return game.positions, game.moves


def assert_true(player, truth):
    """Nothing that the page states as a fact differs from the cards on the table."""
    for place, card in player.known_cards().items():
        assert truth.card_at(place), place
        assert str(truth.card_at(place)).startswith(card), place
    assert f"Score {truth.score} of" in player.text
    sizes = re.findall(
        r"<span>(Stock|Waste ?\d?)(?:(?: |<br>)<b>(\d+)(?:–(\d+))?</b>(?: cards?)?)?</span>", player.html
    )
    turning = [pile for pile in truth.rules.piles if pile.role != "reserve"]
    for (_, fewest, most), pile in zip(sizes, turning, strict=True):
        assert not fewest or int(fewest) <= len(truth.pile(pile.name).cards) <= int(most or fewest), pile.name
    if shown := re.search(r"Pass <b>(\d+)</b>(\+)?", player.html):
        assert int(shown[1]) <= truth.pass_number if shown[2] else int(shown[1]) == truth.pass_number
    wastes = re.findall(r'>Waste ?(\d?), top first</h2>\s*<div class="gone-by">(.*?)</div>', player.html)
    for number, cards in wastes:
        real = truth.pile("waste" + number.strip("1")).cards[::-1]
        listed = re.findall(r'<span class="card [^"]*"(?: data-card="(\w+)")?', cards)
        assert len(listed) <= len(real)
        assert all(str(card).startswith(text) for text, card in zip(listed, real, strict=False))
    if re.search("You won|No moves? (is|are) left", player.text):
        assert truth.is_over
        assert ("You won" in player.text) == truth.is_won
    if "cannot be won" in player.text:
        assert not patience.solve(truth).winnable


def answer_questions(player, truth, chance, *, all_of_them=False):
    for _ in range(60):
        kind, place = player.question
        is_optional = 'stack tight question"' not in player.html
        if kind is None or (is_optional and not all_of_them and chance.random() < 0.5):
            return
        assert kind not in ("foul", "hand", "lost", "other-deal"), "fair play is never questioned"
        if kind == "card":
            player.post("correct", place=place, card=str(truth.card_at(place) or "empty"))
        elif kind == "stock":
            player.post("count", number=len(truth.stock))
        elif kind == "pass":
            player.post("pass", number=truth.pass_number)
        elif kind == "cleared":
            player.post("pyramid-cleared" if truth.cards_in_play() else "cleared")
        else:
            player.post("carry-on")
        assert_true(player, truth)
    pytest.fail("the questions never end")


def misreadings(truth, chance):
    """A doubtful card whose likeliest reading is wrong, or one that is not read at all."""
    shown = truth.view()
    places = [at for at in (*range(truth.rules.places), *shown.piles) if shown.card_at(at)]
    if not places or chance.random() < 0.5:
        return {}
    place = chance.choice(places)
    return {place: Glimpse(chance.choice([(), (chance.choice(DECK), truth.card_at(place))]))}


def tap(player, before, move):
    if move.kind == "remove":
        player.post("play", places=" ".join(map(str, move.places)))
    elif "data-tell=" in player.html and move.kind == "draw":
        player.play(f"draw {before.apply(move).waste_top}")
    else:
        player.play(move.kind)


@pytest.mark.parametrize("seed", range(GAMES))
@pytest.mark.parametrize("rules", slow_but_for(["standard", "microsoft", "apophis"], patience.PRESETS))
def test_what_is_shown_as_known_is_true_to_the_end(player, reader_sees, rules, seed):
    """Every other game is won, and the rest are played carelessly."""
    to_win = (list(patience.PRESETS).index(rules) + seed) % 2
    chance = random.Random(f"{rules} {seed}")
    positions, moves = fair_game(rules, chance, to_win=to_win)
    reader_sees(positions[0], misreadings(positions[0], chance))
    player.photograph(rules=rules)
    assert_true(player, positions[0])
    answer_questions(player, positions[0], chance)
    at = 0
    while at < len(moves):
        if chance.random() < 0.3:
            tap(player, positions[at], moves[at])
            at += 1
        else:
            before, at = at, min(at + chance.choice([1, 2, 4, 8, 16, 24]), len(moves))
            reader_sees(positions[at], misreadings(positions[at], chance))
            player.photograph()
            if chance.random() < 0.15 and positions[at].score > positions[before].score:
                player.post("undo")
                assert_true(player, positions[before])
                player.photograph()
        if chance.random() < 0.15:
            player.restart()
        if player.question[0] not in ("cleared", "unread"):  # the photo waits for the answer
            assert_true(player, positions[at])
        answer_questions(player, positions[at], chance)
    end = positions[-1]
    answer_questions(player, end, chance, all_of_them=True)
    player.restart()
    saved = player.saved
    if not saved.is_over:
        # No photo tells whether a fresh pair has lapsed (P6), or that an unseen stock leads nowhere (P8).
        offered = {move.places for move in saved.follow().position.legal_moves()}
        assert offered == {("waste", "under")} or end.rules.passes is None, player.text
        player.post("end")
        saved = player.games.get(saved.id)
    assert (saved.is_finished, saved.won, saved.score) == (True, end.is_won, end.score)
