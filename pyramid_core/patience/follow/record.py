"""The moves made at a real table, which unlike a `Game`'s may break the rules or need mending later."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from pyramid_core.cards import Card
from pyramid_core.errors import InputError
from pyramid_core.patience.game import Game
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.position import Position

STOCK_EMPTY = Move("show", (), ("stock",))

Origin: TypeAlias = int
"""Names one physical card, whatever it is read as: its place in the pyramid or, counting on from the
last place, the step that first showed it."""


class Step(NamedTuple):
    move: Move
    seen: bool = True
    """False for a move that nobody saw, but that has to have happened."""
    foul: str | None = None
    """The rule that it broke."""


def advance(position: Position, move: Move) -> Position:
    """The position after something that was done, allowed or not."""
    if move == STOCK_EMPTY and position.stock:
        # The cards that we expected were drawn while we could not see, and may be anywhere in the waste.
        return replace(position, stock=(), stock_counted=True, waste_counted=False)
    if move.kind == "redeal" and position.passes_left == 0:
        return replace(position.apply(move), pass_number=position.pass_number)
    return position.apply(move)


@dataclass(frozen=True, slots=True)
class Record:
    positions: tuple[Position, ...]
    """The position before each step, and then the present one."""
    steps: tuple[Step, ...] = ()

    @staticmethod
    def of(game: Game) -> "Record":
        return Record(game.positions, tuple(map(Step, game.moves)))

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def has_moves(self) -> bool:
        return any(step.move.kind != "show" for step in self.steps)

    @property
    def plays_from_hand(self) -> int:
        """How often a drawn card was paired without touching the table."""
        return sum(step.move.kind == "draw" and not step.seen for step in self.steps)

    def extended(self, steps: Iterable[Step]) -> "Record":
        positions, steps = list(self.positions), tuple(steps)
        for step in steps:
            positions.append(advance(positions[-1], step.move))
        return Record(tuple(positions), self.steps + steps)

    def rewound(self, count: int) -> "Record":
        kept = len(self.steps) - count
        return Record(self.positions[: kept + 1], self.steps[:kept])

    def origins(self) -> dict[Place, Origin]:
        """Which card lies in each pyramid place, on each pile, and under the waste's top."""
        stock: list[Origin | None] = [None] * len(self.positions[0].stock)
        waste: list[Origin | None] = [None] * len(self.positions[0].waste)
        first = len(self.position.pyramid)
        for origin, (step, after) in enumerate(zip(self.steps, self.positions[1:], strict=True), first):
            move = step.move
            if move.kind == "draw":
                waste.append(origin if move.cards else stock[0] if stock else None)
            elif move.kind == "redeal":
                stock = waste
            elif move.kind == "show" and move.cards:
                if move.places == ("stock",):
                    stock[:1] = [origin]
                else:
                    waste[-1:] = [origin]
            stock, waste = stock[len(stock) - len(after.stock) :], waste[: len(after.waste)]
        places: dict[Place, Origin | None] = {i: i for i, card in enumerate(self.position.pyramid) if card}
        places.update(zip(("stock",), stock, strict=False))
        places.update(zip(("waste", "under"), reversed(waste), strict=False))
        return {place: origin for place, origin in places.items() if origin is not None}

    def card_of(self, origin: Origin) -> Card | None:
        pyramid = self.positions[0].pyramid
        return pyramid[origin] if origin < len(pyramid) else self.steps[origin - len(pyramid)].move.cards[0]

    def renamed(self, origin: Origin, card: Card) -> "Record":
        """The same moves, had this card been read differently from the first."""
        start = self.positions[0]
        pyramid = tuple(card if place == origin else old for place, old in enumerate(start.pyramid))
        positions, steps = [replace(start, pyramid=pyramid)], []
        for index, step in enumerate(self.steps, len(pyramid)):
            move = step.move
            if index == origin:
                move = replace(move, cards=(card,))
            elif move.kind == "remove":
                move = removal_at(positions[-1], *move.places)
            steps.append(step._replace(move=move))
            positions.append(advance(positions[-1], move))
        return Record(tuple(positions), tuple(steps))

    def game(self) -> Game | None:
        """The game since the rules were last broken; None while a card lies over a gap."""
        game = None
        for before, step in zip(self.positions, self.steps, strict=False):
            try:
                game = game or Game(before)
                game.play(step.move)
            except InputError:
                game = None
        try:
            return game or Game(self.position)
        except InputError:
            return None


def removal_at(position: Position, *places: Place) -> Move:
    """Takes whatever lies in these places, without asking whether it may."""
    return Move("remove", tuple(filter(None, map(position.card_at, places))), places)


def fitting(position: Position, readings: Iterable[Card]) -> Card | None:
    """The first reading that the pack has room for, or its rank alone if only the suit is taken."""
    unseen, readings = position.unseen(), tuple(readings)
    if not readings or all(card.rank != readings[0].rank for card in unseen):
        return None
    return next(
        (card for card in readings if card.rank == readings[0].rank and not is_placed(position, card)),
        Card(readings[0].rank),
    )


def is_placed(position: Position, card: Card) -> bool:
    """Whether this very card is already known to be somewhere, in every pack."""
    cards = position.pyramid + position.stock + position.waste + position.discards
    return card.suit is not None and cards.count(card) >= position.rules.packs
