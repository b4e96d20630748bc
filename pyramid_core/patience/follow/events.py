"""What the follower has to tell, and what it asks when the table alone does not say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pyramid_core.cards import Card, parse_card
from pyramid_core.patience.audit import listed_briefly, where
from pyramid_core.patience.follow import spots
from pyramid_core.patience.follow.evidence import (
    certain,
    certain_rank,
    plain,
)
from pyramid_core.patience.follow.gaps import (
    Standing,
)
from pyramid_core.patience.follow.record import (
    Gap,
    Record,
    StockCount,
    TableMove,
    is_play,
)
from pyramid_core.patience.follow.spots import Spot
from pyramid_core.patience.follow.view import TableView
from pyramid_core.patience.layout import row_of, row_start
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.position import Position

EventKind = Literal[
    "deal", "join", "move", "catch-up", "undo", "correction", "foul", "question", "lost", "resume", "over"
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class GameEvent:
    kind: EventKind
    text: str
    """A sentence for the player."""
    move: Move | None = None
    seen: bool = True
    """False for a move that was not seen, but is implied by one that was."""
    places: tuple[Place, ...] = ()
    """Where on the table to look."""


def opened(position: Position) -> GameEvent:
    if position.deck or (not position.score and len(position.stock) == position.rules.stock_size > 0):
        return GameEvent("deal", "A new deal.")
    return GameEvent("join", f"Joined a game with {position.rules.places - position.score} in the pyramid.")


def told(record: Record, first: int = 0) -> Iterator[GameEvent]:
    """The entries from `first` on."""
    entries, standings = record.entries, record.standings
    for at, entry in enumerate(entries[first:], first):
        if isinstance(entry, Gap):
            yield _caught_up(standings[at].position, entry)
        elif isinstance(entry, StockCount):
            yield counted(entry)
        elif is_play(entry):
            news = next((end for end in range(at + 1, len(entries)) if is_play(entries[end])), len(entries))
            yield _moved(entry, standings[news].position)


def counted(count: StockCount) -> GameEvent:
    if count.stock_size is None:
        return GameEvent("correction", f"This is pass {count.pass_number}.")
    text = f"The stock holds {count.stock_size}." if count.stock_size else "The stock is empty."
    return GameEvent("correction", text, places=("stock",))


def undone(record: Record, first: int) -> Iterator[GameEvent]:
    """The entries from `first` on, last first."""
    for entry in filter(is_play, reversed(record.entries[first:])):
        if isinstance(entry, TableMove):
            yield GameEvent(
                "undo", f"{'Taken back' if entry.seen else 'No such move after all'}: {entry.move.pretty}."
            )
        else:
            yield GameEvent("undo", "Taken back: the last catch-up.")


def ended(position: Position) -> GameEvent:
    if position.is_won:
        return GameEvent("over", "Won!")
    return GameEvent("over", f"No move is left. The score is {position.score} of {position.rules.places}.")


def named(cards: list[Card | None]) -> str:
    known = [card.pretty for card in cards if card and certain_rank(card)]
    others = len(cards) - len(known)
    unread = f"{others} unread cards" if others > 1 else "an unread card"
    return (
        f"{len(cards)} cards"
        if others and len(cards) > 6
        else listed_briefly(known + [unread] * bool(others))
    )


def _moved(step: TableMove, after: Position) -> GameEvent:
    move = step.move
    if move.kind == "redeal":
        return GameEvent("move", "Turned the waste over.", move, step.seen)
    if move.kind == "remove":
        move = Move("remove", tuple(map(plain, move.cards)), move.places, move.ambiguous)
        return GameEvent(
            "move",
            f"Took {move.pretty}{', against the rules' * bool(step.foul)}.",
            move,
            step.seen,
            move.places,
        )
    tops = [after.pile(name).top for name in spots.wastes(after.rules)]
    cards = tuple(plain(card) for card in tops if card and certain(card))
    cards = cards if len(cards) == len(tops) else ()
    unread = "a card" if after.rules.draw == 1 else "cards"
    drawn = listed_briefly([card.pretty for card in cards]) if cards else unread
    text = f"{'Drew' if len(tops) == 1 else 'Drew, to show'} {drawn}{'' if step.seen else ', out of sight'}."
    return GameEvent(
        "move", text if cards or len(tops) == 1 else "Drew cards.", Move("draw", cards), step.seen
    )


def _caught_up(before: Position, gap: Gap) -> GameEvent:
    gone = [card for spot, card in spots.dealt_cards(before).items() if spot in gap.change.gone]
    what = f"{named(gone)} {'have' if len(gone) > 1 else 'has'} gone" if gone else "the pyramid is as it was"
    start = "Caught up" if gap.is_fair else "Carrying on from the cards as they lie"
    return GameEvent("catch-up", f"{start}: {what}.{_stock(gap.outcome)}")


def _stock(standing: Standing) -> str:
    fewest, most = len(standing.position.stock), standing.most_in_stock
    if not standing.position.rules.stock_size or standing.position.is_won:
        return ""
    if fewest < most:
        return f" The stock holds {fewest} to {most}."
    return f" The stock holds {most}." if most else " The stock is empty."


# Questions


QuestionKind = Literal[
    "foul", "hand", "lost", "other-deal", "cleared", "last-card", "unread", "drawn", "card", "stock", "pass"
]


@dataclass(frozen=True, slots=True)
class Question:
    kind: QuestionKind
    text: str
    places: tuple[Place, ...] = ()
    choices: tuple[int, ...] = ()
    """The numbers that would answer it, likeliest first."""
    blocks: bool = True
    """There is no hint until it is answered."""

    @property
    def event(self) -> GameEvent:
        kinds: dict[QuestionKind, EventKind] = {"foul": "foul", "lost": "lost", "other-deal": "lost"}
        return GameEvent(kinds.get(self.kind, "question"), self.text, places=self.places)


OTHER_DEAL = Question("other-deal", "These are other cards. Carry on to leave this game and follow them.")
DRAWN = Question("drawn", "Did you draw that card? If you are taking a pair, finish it.", ("waste",))
CLEARED = Question("cleared", "I cannot see the pyramid. Did you clear it?")


def last_card_question(card: Card) -> Question:
    return Question("last-card", f"Is {card.pretty} still in the pyramid?", (0,))


def with_suit_signs(message: str) -> str:
    """The referee names cards as they are typed (Th), and a player reads them as they are printed (10♥)."""
    return re.sub(r"\b(?:T|[A2-9TJQK][cdhs])\b", lambda card: parse_card(card[0]).pretty, message)


def foul_question(step: TableMove, *, may_be_fair: bool) -> Question:
    why = with_suit_signs(step.foul or "")
    if may_be_fair:
        text = f"Did you play cards that I did not see? If not, {why}: put it back, or carry on."
        return Question("hand", text, step.move.places)
    return Question("foul", f"{why[0].upper()}{why[1:]}. Put it back, or carry on.", step.move.places)


def lost_question(position: Position, view: TableView) -> Question:
    gone = {spot: card for spot, card in spots.dealt_cards(position).items() if not view.at(spot)}
    if len(gone) > 2 and not any(view.pyramid) and not view.is_photo:
        return Question("lost", "I cannot see the pyramid. Check the camera, or deal again.")
    what = f"{named(list(gone.values()))} went" if gone else "the cards came to lie like this"
    mend = "Correct a card or the count" if view.is_photo else "Put things back"
    text = f"I cannot tell how {what}. {mend}, or carry on from here."
    return Question("lost", text, tuple(map(spots.place_of, gone)))


def returned_question(start: Position, back: set[Spot]) -> Question:
    cards = {spot: card for spot, card in spots.dealt_cards(start).items() if spot in back}
    text = f"This shows {named(list(cards.values()))}, which had gone. Carry on to go back to it."
    return Question("lost", text, tuple(map(spots.place_of, cards)))


def unread_question(position: Position, unread: set[Spot]) -> Question:
    cards = {spot: card for spot, card in spots.dealt_cards(position).items() if spot in unread}
    there = "it is" if len(cards) == 1 else "they are"
    text = (
        f"I cannot make out {named(list(cards.values()))}. Show me again, or carry on if {there} still there."
    )
    return Question("unread", text, tuple(map(spots.place_of, cards)))


def card_question(position: Position, place: Place, *, blocks: bool) -> Question:
    if isinstance(place, int):
        text = f"What is card {place - row_start(row_of(place)) + 1} of row {row_of(place) + 1}?"
    elif place == "under":
        text = "Which card is under the top of the waste?"
    else:
        rule = next(rule for rule in position.rules.piles if rule.name == place)
        text = f"Which card is on top of {where(rule)}{'' if position.pile(place).cards else ', if any'}?"
    return Question("card", text, (place,), blocks=blocks)


def stock_question(fewest: int, most: int) -> Question:
    choices = tuple(range(most, fewest - 1, -1))
    return Question("stock", "How many cards are in the stock?", ("stock",), choices, blocks=False)


def pass_question(earliest: int, last: int) -> Question:
    text = "Which pass through the stock is this?"
    return Question("pass", text, choices=tuple(range(earliest, last + 1)), blocks=False)
