"""What the follower asks, when the table alone does not tell."""

import re
from dataclasses import dataclass
from typing import Literal

from pyramid_core.cards import parse_card
from pyramid_core.patience.audit import where
from pyramid_core.patience.follow.history.record import Step
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.view import Spot, View
from pyramid_core.patience.follow.state import events
from pyramid_core.patience.follow.state.events import Event
from pyramid_core.patience.layout import row_of, row_start
from pyramid_core.patience.move import Place
from pyramid_core.patience.position import Position

Kind = Literal["foul", "hand", "lost", "other-deal", "cleared", "card", "stock", "pass"]


@dataclass(frozen=True, slots=True)
class Question:
    kind: Kind
    text: str
    places: tuple[Place, ...] = ()
    choices: tuple[int, ...] = ()
    """The numbers that would answer it, likeliest first."""
    blocks: bool = True
    """There is no hint until it is answered."""

    @property
    def event(self) -> Event:
        kinds: dict[Kind, events.Kind] = {"foul": "foul", "lost": "lost", "other-deal": "lost"}
        return Event(kinds.get(self.kind, "question"), self.text, places=self.places)


OTHER_DEAL = Question("other-deal", "These are other cards. Carry on to leave this game and follow them.")
CLEARED = Question("cleared", "The pyramid has gone. Carry on if you cleared it in play, or undo if not.")


def foul(step: Step, *, may_be_fair: bool) -> Question:
    why = re.sub(r"\b(T|[A2-9TJQK][cdhs])\b", lambda card: parse_card(card[0]).pretty, step.foul or "")
    why = re.sub(r"covered(?= by \S+ \()", "half covered", why).replace(" is still ", " was still ")
    if may_be_fair:
        text = f"Did you play cards that I did not see? If not, {why}: put it back, or carry on."
        return Question("hand", text, step.move.places)
    return Question("foul", f"{why[0].upper()}{why[1:]}. Put it back, or carry on.", step.move.places)


def lost(position: Position, view: View) -> Question:
    gone = {spot: card for spot, card in spots.dealt_cards(position).items() if not view.at(spot)}
    if len(gone) > 2 and not any(view.pyramid) and not view.is_photo:
        return Question("lost", "I cannot see the pyramid. Check the camera, or deal again.")
    what = f"{events.named(list(gone.values()))} went" if gone else "the cards came to lie like this"
    mend = "Correct a card or the count" if view.is_photo else "Put things back"
    text = f"I cannot tell how {what}. {mend}, or carry on from here."
    return Question("lost", text, tuple(map(spots.place_of, gone)))


def returned(start: Position, back: set[Spot]) -> Question:
    cards = {spot: card for spot, card in spots.dealt_cards(start).items() if spot in back}
    text = f"This shows {events.named(list(cards.values()))}, which had gone. Carry on to go back to it."
    return Question("lost", text, tuple(map(spots.place_of, cards)))


def card(position: Position, place: Place, *, blocks: bool) -> Question:
    if isinstance(place, int):
        text = f"What is card {place - row_start(row_of(place)) + 1} of row {row_of(place) + 1}?"
    elif place == "under":
        text = "Which card is under the top of the waste?"
    else:
        rule = next(rule for rule in position.rules.piles if rule.name == place)
        text = f"Which card is on top of {where(rule)}{'' if position.pile(place).cards else ', if any'}?"
    return Question("card", text, (place,), blocks=blocks)


def stock(fewest: int, most: int) -> Question:
    choices = tuple(range(most, fewest - 1, -1))
    return Question("stock", "How many cards are in the stock?", ("stock",), choices, blocks=False)


def which_pass(earliest: int, last: int) -> Question:
    text = "Which pass through the stock is this?"
    return Question("pass", text, choices=tuple(range(earliest, last + 1)), blocks=False)
