"""What advice is made of."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp
from typing import Literal, NamedTuple

from pyramid_core.cards import Card
from pyramid_core.poker.actions import Action
from pyramid_core.poker.strategy.equity import Equity

BetName = Literal["fold", "check", "call", "bet", "raise"]

# The networks are not exact, so a choice that they would make less often than this is taken for their error.
_RAREST = 0.02


class Option(NamedTuple):
    """Something that a player may do, what it is worth in chips, and how often the strategy does it."""

    action: Action
    worth: float
    frequency: float


class ComputerChoice(NamedTuple):
    """The reason gives the hand away. `Table.narrate` has what the other players may hear."""

    action: Action
    reason: str


@dataclass(frozen=True, slots=True)
class BetAdvice:
    """A worth is what the player can expect to take from here on, less what they will pay: a fold's is 0."""

    action: BetName
    reason: str  # one sentence
    needed: float  # the pot odds: the share at which a call breaks even, if no more bets come
    options: tuple[Option, ...] = ()  # the best first; none for a view of the cards alone
    error: float = 0.0  # of the play-outs behind the worths, in chips, at 95% confidence
    equity: Equity | None = None
    reading: str = ""  # what the others' play says of their cards, if they have played


@dataclass(frozen=True, slots=True)
class FlipAdvice:
    """Worths are counted from the best flip's."""

    place: int
    card: Card
    reason: str
    options: tuple[Option, ...] = ()  # the best first; none for a view of the cards alone


def mixed(worths: Mapping[Action, float], temperature: float) -> tuple[Option, ...]:
    """The best first. One that is worth a `temperature` less than another is done 1/e as often."""
    odds = [exp((worth - max(worths.values())) / temperature) for worth in worths.values()]
    odds = [each if each >= _RAREST * sum(odds) else 0.0 for each in odds]
    options = map(Option, worths, worths.values(), (each / sum(odds) for each in odds))
    return tuple(sorted(options, key=lambda option: -option.worth))


def drawn(options: Sequence[Option], dice: random.Random) -> Action:
    return dice.choices(options, [option.frequency for option in options])[0].action
