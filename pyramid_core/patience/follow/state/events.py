"""What the follower has to tell."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pyramid_core.cards import Card
from pyramid_core.patience.audit import listed_briefly
from pyramid_core.patience.follow.gaps.gap import Standing
from pyramid_core.patience.follow.history.record import Count, Gap, Record, Step, is_play
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import certain, certain_rank, plain
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.position import Position

Kind = Literal[
    "deal", "join", "move", "catch-up", "undo", "correction", "foul", "question", "lost", "resume", "over"
]  # fmt: skip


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


def opened(position: Position) -> Event:
    if position.deck or (not position.score and len(position.stock) == position.rules.stock_size > 0):
        return Event("deal", "A new deal.")
    return Event("join", f"Joined a game with {position.rules.places - position.score} in the pyramid.")


def told(record: Record, first: int = 0) -> Iterator[Event]:
    """The entries from `first` on."""
    entries, standings = record.entries, record.standings
    for at, entry in enumerate(entries[first:], first):
        if isinstance(entry, Gap):
            yield _caught_up(standings[at].position, entry)
        elif isinstance(entry, Count):
            yield counted(entry)
        elif is_play(entry):
            news = next((end for end in range(at + 1, len(entries)) if is_play(entries[end])), len(entries))
            yield _moved(entry, standings[news].position)


def counted(count: Count) -> Event:
    if count.stock_size is None:
        return Event("correction", f"This is pass {count.pass_number}.")
    text = f"The stock holds {count.stock_size}." if count.stock_size else "The stock is empty."
    return Event("correction", text, places=("stock",))


def undone(record: Record, first: int) -> Iterator[Event]:
    """The entries from `first` on, last first."""
    for entry in filter(is_play, reversed(record.entries[first:])):
        if isinstance(entry, Step):
            yield Event(
                "undo", f"{'Taken back' if entry.seen else 'No such move after all'}: {entry.move.pretty}."
            )
        else:
            yield Event("undo", "Taken back: the last catch-up.")


def ended(position: Position) -> Event:
    if position.is_won:
        return Event("over", "Won!")
    return Event("over", f"No move is left. The score is {position.score} of {position.rules.places}.")


def named(cards: list[Card | None]) -> str:
    known = [card.pretty for card in cards if card and certain_rank(card)]
    others = len(cards) - len(known)
    unread = f"{others} unread cards" if others > 1 else "an unread card"
    return (
        f"{len(cards)} cards"
        if others and len(cards) > 6
        else listed_briefly(known + [unread] * bool(others))
    )


def _moved(step: Step, after: Position) -> Event:
    move = step.move
    if move.kind == "redeal":
        return Event("move", "Turned the waste over.", move, step.seen)
    if move.kind == "remove":
        move = Move("remove", tuple(map(plain, move.cards)), move.places, move.ambiguous)
        return Event(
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
    return Event("move", text if cards or len(tops) == 1 else "Drew cards.", Move("draw", cards), step.seen)


def _caught_up(before: Position, gap: Gap) -> Event:
    gone = [card for spot, card in spots.dealt_cards(before).items() if spot in gap.change.gone]
    what = f"{named(gone)} {'have' if len(gone) > 1 else 'has'} gone" if gone else "the pyramid is as it was"
    start = "Caught up" if gap.is_fair else "Carrying on from the cards as they lie"
    return Event("catch-up", f"{start}: {what}.{_stock(gap.outcome)}")


def _stock(standing: Standing) -> str:
    fewest, most = len(standing.position.stock), standing.most_in_stock
    if not standing.position.rules.stock_size or standing.position.is_won:
        return ""
    if fewest < most:
        return f" The stock holds {fewest} to {most}."
    return f" The stock holds {most}." if most else " The stock is empty."
