"""What the follower has to tell."""

import re
from dataclasses import dataclass
from typing import Literal

from pyramid_core.cards import parse_card
from pyramid_core.patience.audit import listed_briefly
from pyramid_core.patience.follow.record import Step
from pyramid_core.patience.follow.view import View
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.position import Position

Kind = Literal["deal", "join", "move", "undo", "correction", "foul", "lost", "resume", "over"]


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


DEALT = Event("deal", "A new deal.")
OTHER_CARDS = Event("lost", "These are other cards. Finish the deal, or carry on with them as they lie.")


def joined(position: Position) -> Event:
    return Event("join", f"Joined a game with {position.rules.places - position.score} in the pyramid.")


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
    why = re.sub(r"covered(?= by \S+ \()", "half covered", why).replace(" is still ", " was still ")
    return Event("foul", f"{why[0].upper()}{why[1:]}. Put it back, or carry on.", places=step.move.places)


def lost(position: Position, view: View) -> Event:
    cards = enumerate(position.pyramid)
    gone = {place: card.pretty for place, card in cards if card and not view.pyramid[place]}
    if len(gone) > 2 and not any(view.pyramid):
        return Event("lost", "I cannot see the pyramid. Check the camera, or deal again.")
    what = (
        f"{listed_briefly(list(gone.values()))} left the pyramid"
        if gone
        else "the cards came to lie like this"
    )
    text = f"I cannot tell how {what}. Put things back, or carry on from here."
    return Event("lost", text, places=tuple(gone))


def ended(position: Position) -> Event:
    if position.is_won:
        return Event("over", "Won!")
    return Event("over", f"No move is left. The score is {position.score} of {position.rules.places}.")
