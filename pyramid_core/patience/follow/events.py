"""What the follower has to tell."""

import re
from dataclasses import dataclass
from typing import Literal

from pyramid_core.cards import parse_card
from pyramid_core.patience.follow.record import Step
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.position import Position

Kind = Literal["deal", "join", "move", "undo", "correction", "foul", "lost", "unread", "resume", "over"]


@dataclass(frozen=True, slots=True)
class Event:
    kind: Kind
    text: str
    """A sentence for the player."""
    move: Move | None = None
    seen: bool = True
    """False for a move that was not seen, but is implied by one that was."""
    places: tuple[Place, ...] = ()
    """Where on the table to look."""


def moved(step: Step, after: Position) -> Event:
    move = step.move
    if move.kind == "draw":
        card = after.waste_top
        move = Move("draw", (card,) if card else ())
        text = f"Drew {card.pretty if card else 'a card'}{'' if step.seen else ', out of sight'}."
    else:
        text = "Turned the waste over." if move.kind == "redeal" else f"Took {move.pretty}."
    return Event("move", text, move, step.seen, move.places)


def undone(step: Step) -> Event:
    return Event(
        "undo", f"{'Taken back' if step.seen else 'That was no draw after all'}: {step.move.pretty}."
    )


def fouled(step: Step) -> Event:
    why = re.sub(r"\b(T|[A2-9TJQK][cdhs])\b", lambda card: parse_card(card[0]).pretty, step.foul or "")
    why = re.sub(r"is still covered(?= by \S+ \()", "is still half covered", why).replace(
        " is still ", " was still "
    )
    return Event("foul", f"{why[0].upper()}{why[1:]}. Put it back, or carry on.", places=step.move.places)


def ended(position: Position) -> Event:
    if position.is_won:
        return Event("over", "Won!")
    return Event("over", f"No move is left. The score is {position.score} of {position.rules.places}.")
