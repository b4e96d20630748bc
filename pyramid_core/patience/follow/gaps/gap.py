"""What every fair history agrees on, when the table was not watched between two looks.

There are too many histories to list, so they are taken by the few things that shape the piles: whether the
waste was turned over, how many cards were drawn, which of them now shows, and how deep the old waste was
dug. `Balance` strikes out those in which the removed cards cannot add up.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from pyramid_core.cards import Card
from pyramid_core.patience.audit import in_order
from pyramid_core.patience.follow.gaps.balance import Balance, Cards, missing_partners
from pyramid_core.patience.follow.gaps.waste import Waste, WasteHistories
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import certain, certain_rank
from pyramid_core.patience.follow.seen.view import Spot
from pyramid_core.patience.piles import Pile, PileName
from pyramid_core.patience.position import Position

NOT_SEEN = Pile(counted=False)


class Standing(NamedTuple):
    """A position, and the one thing about it that a position cannot say."""

    position: Position
    most_in_stock: int

    @staticmethod
    def of(position: Position, most: int | None = None) -> "Standing":
        """Counts any pile that has no room for more cards."""
        fewest, names = len(position.stock), spots.wastes(position.rules)
        if position.stock_counted and all(position.pile(name).counted for name in names):
            return Standing(position, fewest)
        room = spots.room(position)
        for name in () if room else names:
            position = position.with_pile(name, Pile(position.pile(name).cards))
        most = fewest + room if most is None else max(fewest, min(most, fewest + room))
        if position.stock_counted or most == fewest:
            return Standing(replace(position, stock_counted=True), fewest)
        return Standing(position, most)


class Change(NamedTuple):
    """How a later look differs."""

    gone: frozenset[Spot]
    tops: Mapping[PileName, Pile]
    """For each face-up pile of the talon: its top card alone, an empty pile, or NOT_SEEN."""
    stock_size: int | None = None
    pass_number: int | None = None


class _Talon(NamedTuple):
    """How the stock and the wastes stand after some of the histories."""

    stock: tuple[Card | None, ...]
    most: int
    wastes: tuple[Waste, ...]
    passes: frozenset[int]
    fresh: bool


def after_gap(before: Standing, change: Change, *, may_be_fresh: bool) -> Standing | None:
    """None if no fair moves lead there. `may_be_fresh`: the last move before the gap may have been a draw."""
    held = spots.dealt_cards(before.position)
    if not change.gone.isdisjoint(spots.with_spots_under(held.keys() - change.gone)):
        return None
    histories = _Histories(before, change, may_be_fresh)
    talons = [*histories.within_the_pass(), *histories.over_a_redeal()]
    if not talons:
        return None
    position, most = _standing(before, change, reduce(_agreed, talons), is_fair=True)
    is_an_old_top = any(position.waste_top is card for card in before.position.waste if card)
    if position.is_over and not (is_an_old_top and (change.gone or not may_be_fresh)):
        position = replace(position, fresh=True)  # a game is not called lost while a fresh pair may be left
    return Standing(position, most)


def as_it_lies(before: Standing, change: Change) -> Standing:
    """For a table that fair play cannot explain. Nothing is kept of the talon but what shows."""
    position = before.position
    passes = _passes(position, change, 0) or frozenset([change.pass_number or position.pass_number])
    return _standing(before, change, _only_what_shows(position, change, position.rules.stock_size, passes))


class _Histories:
    def __init__(self, before: Standing, change: Change, may_be_fresh: bool) -> None:
        self.position, self.most, self.change = before.position, before.most_in_stock, change
        self.rules, self.room = self.position.rules, spots.room(self.position)
        self.gone = [card for spot, card in spots.dealt_cards(self.position).items() if spot in change.gone]
        self.balance = Balance(self.position, self.gone)
        self.may_be_fresh = may_be_fresh and self.rules.allows_fresh_pair

    def within_the_pass(self) -> Iterator[_Talon]:
        """One summary for each number of cards that can have been drawn."""
        position, names = self.position, spots.wastes(self.rules)
        passes = _passes(position, self.change, 0)
        stock = position.stock + (None,) * (self.most - len(position.stock))
        agreed: dict[PileName, Waste] = {}
        for count in range(self.most + 1) if passes else ():
            if (left := self._stock_after(stock, count)) is None:
                continue
            wastes = [self._waste_after(name, stock[:count], agreed.get(name)) for name in names]
            if None not in wastes:
                agreed = {name: waste for name, waste in zip(names, wastes, strict=True) if waste}
                yield _Talon(*left, tuple(agreed.values()), passes, self._is_fresh(count, agreed))

    def over_a_redeal(self) -> Iterator[_Talon]:
        """On the way round, any king or pair may have gone, so only what shows is certain."""
        position, change = self.position, self.change
        is_counted = all(pile.counted for pile in position.piles.values())
        cards = spots.talon(position) + [None] * (0 if is_counted else self.room)
        tops = [pile.top for pile in change.tops.values() if pile.cards]
        most = len(cards) - max(0, len(missing_partners(self.gone)) - sum(not certain(c) for c in self.gone))
        in_wastes = sum(bool(change.tops[name].cards) for name in spots.wastes(self.rules))
        if (
            (passes := _passes(position, change, 1))
            and cards
            and most - in_wastes >= max(change.stock_size or 0, len(tops) - in_wastes)
            and all(any(self.balance.can_show(card, top) for card in cards) for top in tops)
            and self.balance.allows((), (), cards)
        ):
            yield _only_what_shows(position, change, most - in_wastes, passes)

    def _stock_after(
        self, stock: tuple[Card | None, ...], count: int
    ) -> tuple[tuple[Card | None, ...], int] | None:
        """Its certain cards, and the most that it can hold."""
        fewest, most = max(0, len(self.position.stock) - count), self.most - count
        if count % self.rules.draw and not self.rules.face_up_stock:
            most = 0  # only the last draw is short
        seen = self.change.tops.get("stock", NOT_SEEN)
        if (size := 0 if seen.is_empty else self.change.stock_size) is not None:
            fewest, most = max(fewest, size), min(most, size)
        if max(fewest, len(seen.cards)) > most or (
            seen.cards and not self.balance.can_show(stock[count], seen.top)
        ):
            return None
        return stock[count : count + max(fewest, len(seen.cards))], most

    def _waste_after(self, name: PileName, turned: Cards, agreed: Waste | None) -> Waste | None:
        """What these histories have in common with those `agreed` on; None if there are none."""
        names, seen = spots.wastes(self.rules), self.change.tops[name]
        others: list[Card | None] = []
        for at, other in enumerate(names):
            if other != name:
                pile = self.position.pile(other)
                others += [
                    *pile.cards,
                    *turned[at :: len(names)],
                    *[None] * (0 if pile.counted else self.room),
                ]
        waste = WasteHistories(
            self.balance,
            old=self.position.pile(name),
            drawn=turned[names.index(name) :: len(names)],
            elsewhere=others,
            room=self.room,
            may_be_fresh=self.may_be_fresh,
        )
        return waste.showing(seen, agreed)

    def _is_fresh(self, count: int, wastes: Mapping[PileName, Waste]) -> bool:
        """Whether the last move was surely a draw. It matters only over a card that is known."""
        if self.gone or "waste" not in wastes:
            return False
        pile, before = wastes["waste"].pile, self.position.waste
        grown_by = len(pile.cards) - len(before)
        return (
            grown_by == count and pile.cards[: len(before)] == before and (count > 0 or self.position.fresh)
        )


def _passes(position: Position, change: Change, redeals: int) -> frozenset[int]:
    """The passes that it can be after no redeal, or after one or more. Two stand for any number."""
    first, last = position.pass_number + redeals, position.rules.passes
    if not redeals and position.pass_known:
        last = first
    if (told := change.pass_number) is not None:
        return frozenset([told] if first <= told <= (last or told) else [])
    return frozenset(number for number in (first, first + 1) if number <= (last or number))


def _only_what_shows(position: Position, change: Change, most: int, passes: frozenset[int]) -> _Talon:
    seen = change.tops.get("stock", NOT_SEEN)
    size = 0 if seen.is_empty else change.stock_size
    piles = [change.tops[name] for name in spots.wastes(position.rules)]
    wastes = tuple(Waste(Pile((None,) * len(pile.cards), pile.is_empty), ()) for pile in piles)
    fewest, most = (len(seen.cards), most) if size is None else (size, size)
    return _Talon((None,) * fewest, most, wastes, passes, fresh=False)


def _agreed(one: _Talon, other: _Talon) -> _Talon:
    return _Talon(
        tuple(a if a is b else None for a, b in zip(one.stock, other.stock, strict=False)),
        max(one.most, other.most),
        tuple(map(Waste.agreed_with, one.wastes, other.wastes)),
        one.passes | other.passes,
        one.fresh and other.fresh,
    )


def _standing(before: Standing, change: Change, talon: _Talon, *, is_fair: bool = False) -> Standing:
    position, held = before.position, spots.dealt_cards(before.position)
    removed = [card for spot, card in held.items() if spot in change.gone and card and certain_rank(card)]
    removed += [card for waste in talon.wastes for card in waste.removed]
    if is_fair:
        removed += missing_partners(removed)
    position = replace(
        spots.with_dealt_cards(
            position, {spot: card for spot, card in held.items() if spot not in change.gone}
        ),
        stock=talon.stock,
        stock_counted=len(talon.stock) == talon.most,
        discards=in_order((*position.discards, *removed)),
        pass_number=min(talon.passes),
        pass_known=len(talon.passes) == 1,
        fresh=talon.fresh,
    )
    for name, waste in zip(spots.wastes(position.rules), talon.wastes, strict=True):
        position = position.with_pile(name, waste.pile)
    for name, seen in change.tops.items():
        pile = position.pile(name)
        if seen.top and not certain(pile.top):
            position = position.with_pile(name, Pile((*pile.cards[:-1], seen.top), pile.counted))
    return Standing.of(position, talon.most)
