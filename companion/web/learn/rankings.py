"""How the rows rank, and what it takes to win each."""

import functools
from collections import Counter
from itertools import combinations

from flask import Blueprint, render_template

from companion.web.access import open_to_guests
from companion.web.components.fields import whole_number
from pyramid_core import poker
from pyramid_core.cards import DECK
from pyramid_core.poker.ranking.pack import MAX_PLAYERS, check_players
from pyramid_core.poker.strategy.arrangement import usual_winners

blueprint = Blueprint("rankings", __name__)

_EXAMPLES = {
    "bottom": ("9h 8h 7h", "5s 5d 5c", "Jc Td 9s", "Ks 8s 3s", "Qh Qc 4d", "Ad 9c 6h"),
    "middle": ("7d 7c", "Ah Js"),
    "top": ("As",),
}


@blueprint.get("/poker/rankings")
@open_to_guests
def show() -> str:
    deal = whole_number("deal", "The deal") or 6
    check_players(2, deal)
    usual = {players: usual_winners(players, deal) for players in range(2, MAX_PLAYERS[deal] + 1)}
    return render_template(
        "learn/rankings.html", ladders=_ladders(), usual=usual, deal=deal, deals=MAX_PLAYERS
    )


@functools.cache
def _ladders() -> dict[str, list[tuple[list[str], poker.Rank, float]]]:
    """For each row, its kinds from the best down: an example, its rank, and how often that kind is dealt."""
    ladders = {}
    for row, examples in _EXAMPLES.items():
        kinds = Counter(poker.rank(cards).category for cards in combinations(DECK, len(examples[0].split())))
        ranks = sorted(((poker.rank(example), example.split()) for example in examples), reverse=True)
        ladders[row] = [(cards, rank, kinds[rank.category] / kinds.total()) for rank, cards in ranks]
    return ladders
