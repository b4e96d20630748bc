"""The best way to burn and lay a hand (K1, K2)."""

from dataclasses import dataclass, replace
from typing import Any

from pyramid_core.cards import Card, CardsLike
from pyramid_core.errors import InputError
from pyramid_core.poker.ranking.pack import MAX_PLAYERS, check_players, code_of, poker_cards, unseen_codes
from pyramid_core.poker.ranking.pyramid import ROWS, Pyramid
from pyramid_core.poker.ranking.rows import Rank, rank_of_strength
from pyramid_core.poker.strategy._engine import LayoutValues
from pyramid_core.poker.strategy.stored import MIDDLES, layout_policy

_NINETY_FIVE = 1.96  # standard errors
MAX_EFFORT = 100

# At an effort of 1, as many tables are dealt as these limits allow.
_MOST_TABLES = 4000
_MOST_OPPONENTS = {6: 10_000, 7: 20_000, 8: 15_000}


@dataclass(frozen=True, slots=True)
class Arrangement:
    """A way to lay the cards, and how it fares at a showdown with everyone in."""

    pyramid: Pyramid
    burnt: tuple[Card, ...]
    chances: tuple[float, ...]  # at the top, middle and bottom thirds
    error: float  # of `share`, at 95% confidence
    runners_up: tuple["Arrangement", ...] = ()

    @property
    def share(self) -> float:
        """The part of the pot to expect."""
        return sum(self.chances) / 3

    def to_json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`."""
        described = {
            "pyramid": str(self.pyramid),
            "burnt": [str(card) for card in self.burnt],
            "chances": {row: round(chance, 4) for row, chance in zip(ROWS, self.chances, strict=True)},
            "share": round(self.share, 4),
            "error": round(self.error, 4),
        }
        return described | {"runners_up": [other.to_json() for other in self.runners_up]}


def arrange(cards: CardsLike, players: int = 4, *, runners_up: int = 3, effort: int = 1) -> Arrangement:
    """The best arrangement of six, seven or eight cards at a table of `players`, oneself included.

    Every arrangement meets the same imagined tables, dealt from the rest of the pack to opponents who arrange
    well. `effort` multiplies their number. The same cards, in any order, get the same answer.
    """
    hand = sorted(poker_cards(cards), key=_aces_high, reverse=True)
    if len(hand) not in MAX_PLAYERS:
        raise InputError(f"a hand has six, seven or eight cards, not {len(hand)} (K1)")
    check_players(players, len(hand))
    if not isinstance(effort, int) or not 1 <= effort <= MAX_EFFORT:
        raise InputError(f"the effort is a whole number from 1 to {MAX_EFFORT}, not {effort!r}")
    if not isinstance(runners_up, int) or runners_up < 0:
        raise InputError(f"the number of runners-up cannot be {runners_up!r}")

    tables = effort * min(_MOST_TABLES, _MOST_OPPONENTS[len(hand)] // (players - 1))
    values = LayoutValues(layout_policy(players, len(hand)), unseen_codes(hand), players - 1, tables, seed=0)
    found = []
    for positions, chances, spread in values.best_layouts(bytes(map(code_of, hand)), 1 + runners_up):
        pyramid = Pyramid(tuple(hand[position] for position in positions))
        burnt = tuple(card for card in hand if card not in pyramid.cards)
        found.append(Arrangement(pyramid, burnt, tuple(chances), _NINETY_FIVE * spread / tables**0.5))
    return replace(found[0], runners_up=tuple(found[1:]))


def usual_winners(players: int, deal: int) -> tuple[Rank, ...]:
    """The median winning top, middle and bottom, when everyone arranges well and nobody folds."""
    check_players(players, deal)
    values = LayoutValues(layout_policy(players, deal), unseen_codes(()), players, _MOST_TABLES, seed=0)
    top, middle, bottom = (sorted(values.leaders(row))[_MOST_TABLES // 2] for row in range(3))
    return rank_of_strength(1, top // MIDDLES), rank_of_strength(2, middle), rank_of_strength(3, bottom)


def _aces_high(card: Card) -> tuple[int, str | None]:
    return (card.rank - 2) % 13, card.suit
