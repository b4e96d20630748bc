"""A line of moves as steps that a player can follow, with each run of draws put together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyramid_core.cards import Card
from pyramid_core.patience import audit
from pyramid_core.patience.layout import row_of, row_start
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.position import Position
from pyramid_core.phrases import listed


class Instruction(NamedTuple):
    text: str
    moves: tuple[Move, ...]
    before: Position


def steps(position: Position, moves: Sequence[Move]) -> list[Instruction]:
    found, done = [], 0
    for run in _runs(moves):
        before, done = position, done + len(run)
        for move in run:
            position = position.apply(move)
        if run[0].kind == "draw":
            text = _draws(len(run), position, moves[done] if done < len(moves) else None)
        else:
            text = _removal(before, run[0]) if run[0].kind == "remove" else _redeal(before)
        found.append(Instruction(text, run, before))
    return found


def _runs(moves: Sequence[Move]) -> Iterator[tuple[Move, ...]]:
    start = 0
    for end, move in enumerate(moves, 1):
        if end == len(moves) or move.kind != "draw" or moves[end].kind != "draw":
            yield tuple(moves[start:end])
            start = end


def _draws(count: int, after: Position, following: Move | None) -> str:
    """Names the card that the draws are for, so that the player need not count them."""
    times = {1: "once", 2: "twice"}.get(count, f"{count} times")
    if following and following.kind == "redeal":
        return f"Draw {times}, to the end of the stock"
    drawn = [rule.name for rule in after.rules.piles if rule.role != "reserve"]
    wanted = [place for place in drawn if following and place in following.places] or ["waste"]
    card = after.card_at(wanted[0])
    where = " on the stock" if wanted[0] == "stock" else ""
    return f"Draw {times}, to the {card.pretty}{where}" if card else f"Draw {times}"


def _redeal(position: Position) -> str:
    if position.rules.wastes > 1:
        return "Stack the wastes, the first on top, and turn them over"
    return "Turn the waste over"


def _removal(position: Position, move: Move) -> str:
    cards = [_named(position, *each, move) for each in zip(move.cards, move.places, strict=True)]
    return f"Take {listed(cards)}"


def _named(position: Position, card: Card, place: Place, move: Move) -> str:
    if place == "under":
        return f"the {card.pretty} under it"
    if isinstance(place, str):
        rule = next(rule for rule in position.rules.piles if rule.name == place)
        return f"the {card.pretty} from {audit.where(rule)}"
    if place in move.ambiguous:
        row = row_of(place)
        return f"the {card.pretty} in row {row + 1}, place {place - row_start(row) + 1}"
    return f"the {card.pretty}"
