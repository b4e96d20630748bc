"""Carries the cards that were seen by the end of a game back to its earlier positions."""

from dataclasses import replace

from pyramid_core.cards import Card
from pyramid_core.patience.game import Game
from pyramid_core.patience.move import Move
from pyramid_core.patience.piles import UNKNOWN, Pile
from pyramid_core.patience.position import Position


def in_hindsight(game: Game) -> list[Position] | None:
    """`game.positions` with every card known; None if some never came to light."""
    last = _deduced(game.position)
    if not last.is_known:
        return None
    known = [last]
    for before, move in zip(game.positions[-2::-1], reversed(game.moves), strict=True):
        if not (undone := _undone(move, known[-1], before)):
            return None
        known.append(
            replace(undone, discards=before.discards, pass_number=before.pass_number, fresh=before.fresh)
        )
    # Whoever reached the last pass cannot have begun in a later one than we thought.
    is_dated = last.pass_known or not last.passes_left
    return [replace(position, pass_known=is_dated) for position in reversed(known)]


def _deduced(position: Position) -> Position:
    """Unknown cards need not be seen when they can only be of one rank."""
    unseen = position.unseen()
    if len({card.rank for card in unseen}) != 1:
        return position
    card = unseen[0] if len(unseen) == 1 else Card(unseen[0].rank)
    for name, pile in position.piles.items():
        position = position.with_pile(name, Pile(tuple([each or card for each in pile.cards]), pile.counted))
    return replace(position, pyramid=tuple([card if each is UNKNOWN else each for each in position.pyramid]))


def _undone(move: Move, after: Position, before: Position) -> Position | None:
    """Puts the cards back. `before` is as it was known then; None if that leaves their places in doubt."""
    rules, pyramid = after.rules, list(after.pyramid)
    piles = {name: list(pile.cards) for name, pile in after.piles.items()}
    wastes = [rule.name for rule in rules.piles if rule.role == "waste"]
    if move.kind == "remove":
        for place, card in zip(move.places[::-1], move.cards[::-1], strict=True):
            if isinstance(place, int):
                pyramid[place] = card
            else:
                piles["waste" if place == "under" else place].append(card)
    elif move.kind == "draw":
        if not (turned := _cards_turned(move, after, before)):
            return None
        for number in reversed(range(turned)):
            if not (waste := piles[wastes[number % len(wastes)]]):
                return None
            piles["stock"].append(waste.pop())
    elif move.kind == "redeal":
        stock = piles["stock"]
        for name in wastes[:0:-1]:
            if not before.pile(name).counted:
                return None
            piles[name] = [stock.pop() for _ in before.pile(name).cards]
        piles["waste"], piles["stock"] = stock[::-1], []
    for name, cards in piles.items():
        after = after.with_pile(name, Pile(tuple(cards)))
    return replace(after, pyramid=tuple(pyramid))


def _cards_turned(move: Move, after: Position, before: Position) -> int | None:
    most = after.rules.draw
    if after.stock or most in (1, len(move.cards)):
        return most
    if before.stock_counted:
        return min(most, len(before.stock))
    return len(move.cards) if after.rules.wastes > 1 else None
