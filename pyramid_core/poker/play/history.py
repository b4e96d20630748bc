"""What the whole table has seen happen in a hand."""

from typing import NamedTuple

from pyramid_core.cards import Card


class Event(NamedTuple):
    """A flip, a turn at betting, or a forfeit. `do` is the action's own word for it."""

    round: int
    player: str
    do: str
    chips: int = 0  # what it put in the pot
    place: int | None = None
    card: Card | None = None  # a scorekeeper may know the place alone
    early: bool = False
