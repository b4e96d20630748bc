"""Hints on positions of which we know less than the player can see."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from pyramid_core import InputError
from pyramid_core.cards import DECK
from pyramid_core.patience import (
    PRESETS,
    UNKNOWN,
    Pile,
    Position,
    hint,
    numbered_deal,
    solve,
    why_not,
    winnable_deal,
)

QUICK = 0.01
RULES = [
    *PRESETS,
    "packs=2,rows=2,goal=pyramid",
    "cover_pair,must_play",
    "reserve=24",
    "columns=2,draw=2,face_up_stock",
]


def blurred(position, rng):
    """The same table, with some of what is known of it forgotten."""
    doubt = rng.choice([0.05, 0.3, 1])
    for name, (cards, _) in position.piles.items():
        kept = rng.randint(0, len(cards)) if rng.random() < doubt else None
        cards = cards if kept is None else cards[len(cards) - kept :]
        position = position.with_pile(
            name, Pile(tuple(None if rng.random() < doubt else card for card in cards), kept is None)
        )
    position = replace(
        position,
        pyramid=tuple(card and (UNKNOWN if rng.random() < doubt / 2 else card) for card in position.pyramid),
        discards=tuple(card for card in position.discards if rng.random() > doubt),
    )
    if rng.random() < doubt and position.rules.stock_size:
        position = replace(position, pass_number=1, pass_known=False)
    return position.check()


@pytest.mark.parametrize("rules", RULES)
def test_a_game_that_can_be_won_is_never_called_lost_or_over(rules):
    rng, position = random.Random(rules), numbered_deal(winnable_deal(rules), rules)
    line, estimates = solve(position).moves, 0
    for move in line:
        if rng.random() < 12 / len(line):
            known = blurred(position, rng)
            advice = hint(known, effort=QUICK)
            assert (advice.lost, advice.over) == (None, False), known
            assert {option.move for option in advice.ranked} == set(known.legal_moves())
            assert (move, "loses") not in [(option.move, option.grade) for option in advice.ranked]
            if advice.estimate:
                estimates += 1
                assert (advice.chance, advice.exact) == (None, False)
        position = position.apply(move)
    assert estimates


@pytest.mark.parametrize("rules", RULES)
def test_any_position_that_passes_the_check_gets_a_hint(rules):
    """These fit no real game: cards are misread, and piles are too short for the pyramid."""
    rng, asked = random.Random(rules), 0
    for number in range(1, 9):
        position = numbered_deal(number, rules)
        for _ in range(rng.randrange(70)):
            position = position.apply(moves[0]) if (moves := position.legal_moves()) else position
        position = blurred(position, rng)
        for name, pile in position.piles.items():
            with suppress(InputError):
                cards = (*pile.cards[rng.randrange(3) : -1], rng.choice([None, *DECK]))
                position = position.with_pile(name, Pile(cards, rng.random() < 0.7)).check()
        advice = hint(position, effort=QUICK)
        assert advice.reason.endswith(".")
        if advice.ranked:
            asked += 1
            assert why_not(position, advice.ranked[-1].move, effort=QUICK).hint.move == advice.move
    assert asked


def test_two_cards_that_were_not_made_out_give_no_verdict():
    pyramid = list(numbered_deal(11).pyramid)
    assert hint(Position.from_table(pyramid), effort=QUICK).lost
    pyramid = [UNKNOWN if card.rank == 9 else card for card in pyramid]
    advice = hint(Position.from_table(pyramid), effort=QUICK)
    assert (advice.lost, advice.estimate) == (None, True)


def test_a_loss_that_holds_whatever_the_unknown_card_is_is_still_told():
    pyramid = [UNKNOWN if card.rank == 13 else card for card in numbered_deal(11).pyramid]
    advice = hint(Position.from_table(pyramid), effort=QUICK)
    assert (advice.lost, advice.estimate) == ("All four fours lie over the 9♠.", True)


def test_an_unread_exposed_card_is_not_said_to_make_no_pair():
    advice = hint(Position.from_table(["2c", "3c", "??"], rules="rows=2"), effort=QUICK)
    assert advice.reason.startswith("Draw: no two cards that are known make 13.")


def test_one_look_at_a_game_in_progress_is_an_estimate_without_a_chance():
    pyramid = (*numbered_deal(30).pyramid[:21], None, None, *numbered_deal(30).pyramid[23:])
    for known in ({}, {"stock_size": 15, "pass_number": 2}):
        advice = hint(Position.from_table(pyramid, waste="3h", rules="relaxed", **known), effort=QUICK)
        assert (advice.estimate, advice.chance, advice.move is None) == (True, None, False)
