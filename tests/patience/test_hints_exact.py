"""Exact hints against an expectimax that prunes nothing, and knows the rules only through `Position`."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product

import pytest

from pyramid_core import InputError
from pyramid_core.cards import Card
from pyramid_core.patience import UNKNOWN, Pile, hint
from tests.patience.plain_search import BESIDE, STOCKS, rule_sets, small_position

POSITIONS = 60


def ways_to_turn_up(view):
    """A function that puts a card in the first place where one has come face up; None if there is none."""
    for place in view.exposed():
        if view.pyramid[place] is UNKNOWN:
            return lambda card: replace(
                view, pyramid=(*view.pyramid[:place], card, *view.pyramid[place + 1 :])
            )
    for name, (cards, _) in view.piles.items():
        if name != "stock" and None in cards:
            at = cards.index(None)
            return lambda card: view.with_pile(name, Pile((*cards[:at], card, *cards[at + 1 :])))
    if view.rules.face_up_stock and view.stock and not view.stock[0]:
        return lambda card: replace(view, stock=(card, *view.stock[1:]))
    return None


@cache
def plain_value(view, unseen, for_score):
    if put := ways_to_turn_up(view):
        total = 0
        for rank, copies in Counter(unseen).items():
            rest = unseen[: unseen.index(rank)] + unseen[unseen.index(rank) + 1 :]
            total += copies * plain_value(put(Card(rank)), rest, for_score)
        return total / len(unseen)
    values = [
        plain_value(replace(view.apply(move), discards=()), unseen, for_score) for move in view.legal_moves()
    ]
    return max(values, default=view.score if for_score else int(view.is_won))


@pytest.mark.parametrize(
    ("stock", "beside"),
    [
        pytest.param(stock, beside, marks=[pytest.mark.slow] * bool(stock and beside))
        for stock, beside in product(STOCKS, BESIDE)
    ],
    ids=str,
)
def test_an_exact_hint_agrees_with_plain_expectimax_on_chances_and_scores(stock, beside):
    rng, compared = random.Random(str((stock, beside))), Counter()
    choices = [rules for rules in rule_sets(stock, beside) if rules.passes in (1, 2)]
    for _ in range(POSITIONS):
        rules = replace(rng.choice(choices), for_score=rng.random() < 0.2)
        with suppress(InputError):
            rules = replace(rules, face_down=rng.random() < 0.3)
        rows = 2 if beside else 3
        view = small_position(rng, rules, rows, rng.randint(2, 4)).view()
        advice, unseen = hint(view), tuple(card.rank for card in view.unseen())
        if advice.lost:
            assert plain_value(view, unseen, False) == 0, view
        for option in advice.ranked if advice.exact else ():
            for_score = option.expected_score is not None
            expected = plain_value(view.apply(option.move), unseen, for_score)
            assert (option.expected_score if for_score else option.chance) == pytest.approx(expected), view
            compared[for_score] += 1
    plain_value.cache_clear()
    assert min(compared[True], compared[False]) >= 10
