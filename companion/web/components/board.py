"""A position as the `board` macro draws it. Only what the player can see goes in."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from pyramid_core.cards import KING, Card
from pyramid_core.patience import Hint, Move, Position
from pyramid_core.patience.layout import lying_on, row_of, row_start, split_rows
from pyramid_core.patience.move import Place
from pyramid_core.patience.piles import PileRule

Doubts: TypeAlias = Mapping[Place, Sequence[Card]]
"""For each doubtful place, the cards that it may hold, likeliest first. Empty if it is unread."""

MOST_FANNED = 3


class Spot(NamedTuple):
    place: Place | None
    """None for a card that shows under others, and that no tap can reach."""
    name: str
    card: Card | None
    """None for a card that is not known."""
    state: str = ""
    suggestions: Sequence[Card] = ()
    is_empty: bool = False
    is_face_down: bool = False


class PileOnShow(NamedTuple):
    rule: PileRule
    spots: list[Spot]
    """The cards that show, top last; or one that is empty or face down."""
    size: str | None
    """Such as "12" or "9–12"; None if nobody knows."""


@dataclass(frozen=True)
class Tableau:
    position: Position
    hinted: Collection[Place] = ()
    doubts: Doubts = field(default_factory=dict)
    to_leave: Collection[Place] = ()
    stock_range: tuple[int, int] | None = None

    @staticmethod
    def of(position: Position, move: Move | None = None) -> "Tableau":
        """The board with `move` picked out."""
        return Tableau(position, places_of(move))

    @staticmethod
    def advising(position: Position, hint: Hint | None) -> "Tableau":
        """With the hint picked out and, if that is to turn the stock, the cards that should be left."""
        if hint is None or hint.move is None or hint.move.places:
            return Tableau.of(position, hint.move if hint else None)
        to_leave = {place: None for option in hint.ranked for place in option.move.places}
        return Tableau(position, places_of(hint.move), to_leave=tuple(to_leave))

    @property
    def pyramid(self) -> list[tuple[Spot, ...]]:
        return split_rows(tuple(map(self._in_pyramid, range(len(self.position.pyramid)))))

    def piles(self, role: str) -> list[PileOnShow]:
        rules = [rule for rule in self.position.rules.piles if rule.role == role]
        return [PileOnShow(rule, self._on_pile(rule), self._size(rule)) for rule in rules]

    def could_hold_a_card(self, place: int) -> bool:
        """Whether an empty place is at the edge of what is left, where the reader may have missed a card."""
        pyramid, rows = self.position.pyramid, self.position.rules.rows
        return all(pyramid[above] for above in range(place) if place in lying_on(above, rows))

    @property
    def held(self) -> list[Place]:
        """The places with a card, each after those that it lies on, and then the piles."""
        return [*(at for at, card in enumerate(self.position.pyramid) if card), *self.position.piles]

    @property
    def playable(self) -> set[Place]:
        """The cards that answer a tap: a wrong pair of these is refused with its reason."""
        in_moves = [place for move in self.position.legal_moves() for place in move.places]
        return {*self.position.exposed(), *self.position.piles, *in_moves}

    @property
    def spent_ranks(self) -> list[Card]:
        """The ranks that cannot turn up any more."""
        unseen = {card.rank for card in self.position.unseen()}
        return [Card(rank) for rank in range(1, KING + 1) if rank not in unseen]

    def _in_pyramid(self, place: int) -> Spot:
        rules, pyramid, row = self.position.rules, self.position.pyramid, row_of(place)
        name = f"Row {row + 1}, card {place - row_start(row) + 1}" if place else "The apex"
        if not pyramid[place]:
            return Spot(place, name, None, is_empty=True)
        is_exposed = not any(pyramid[cover] for cover in lying_on(place, rules.rows))
        if rules.face_down and not is_exposed:
            return Spot(place, name, None, is_face_down=True)
        return self._face(place, name, self.position.card_at(place), is_exposed)

    def _on_pile(self, rule: PileRule) -> list[Spot]:
        rules, pile = self.position.rules, self.position.pile(rule.name)
        name = rule.label if len(rule.dealt) == 1 else f"{rule.label}, top card"
        if pile.is_empty or rule.shows == "none":
            state = "hinted" if rule.name in self.hinted else ""
            return [Spot(rule.name, name, None, state, (), pile.is_empty, not pile.is_empty)]
        top = self._face(rule.name, name, pile.top)
        if rule.shows == "all":
            covered = [
                self._face(buried(rule.name, depth), f"{rule.label}, under {depth}", card, is_exposed=False)
                for depth, card in enumerate(pile.cards[-2::-1], 1)
            ]
            return [*reversed(covered), top]
        if rule.role != "waste" or rules.wastes > 1 or not (under := self.position.card_at("under")):
            return [top]
        fanned = [card for card in pile.cards[-min(rules.draw, MOST_FANNED) : -2] if card]
        below = self._face("under", "Under the waste’s top", under, is_exposed=False)
        return [*(Spot(None, rule.label, card) for card in fanned), below, top]

    def _face(self, place: Place, name: str, card: Card | None, is_exposed: bool = True) -> Spot:
        readings = self.doubts.get(place, ())
        states = {
            "exposed": is_exposed,
            "hinted": place in self.hinted,
            "to-leave": place in self.to_leave and place not in self.hinted,
            "doubtful": place in self.doubts,
        }
        state = " ".join(name for name, applies in states.items() if applies)
        return Spot(place, name, card or next(iter(readings), None), state, readings)

    def _size(self, rule: PileRule) -> str | None:
        pile = self.position.pile(rule.name)
        if rule.role == "stock" and self.stock_range:
            return "–".join(map(str, dict.fromkeys(self.stock_range)))
        return str(len(pile.cards)) if pile.counted else None


def buried(pile: str, depth: int) -> str:
    """A page's name for a card that shows in a column, with `depth` others lying on it."""
    return f"{pile}-{depth}"


def places_of(move: Move | None) -> tuple[Place, ...]:
    """Where a hand goes to make the move."""
    if move is None:
        return ()
    return move.places or ("stock",)
