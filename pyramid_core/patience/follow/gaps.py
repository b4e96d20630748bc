"""Deduces what every fair history agrees on, when the table was not watched between two looks.

There are too many histories to list, so they are taken by the few things that shape the piles: whether the
waste was turned over, how many cards were drawn, which of them now shows, and how deep the old waste was
dug. `Balance` strikes out those in which the removed cards cannot add up.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

from pyramid_core.cards import KING, Card
from pyramid_core.patience.audit import DealError, in_order, listed_briefly
from pyramid_core.patience.follow import spots
from pyramid_core.patience.follow.evidence import (
    certain,
    certain_rank,
    known_cards,
    rank_counts,
)
from pyramid_core.patience.follow.spots import Spot
from pyramid_core.patience.game import Game, position_of
from pyramid_core.patience.move import place_name
from pyramid_core.patience.piles import Pile, PileName
from pyramid_core.patience.position import Position

Cards = Sequence[Card | None]
_UNKNOWN = 0


class Balance:
    """Whether some cards can all have been removed fairly, going by their ranks alone (P4).

    The order of play is left out. That admits a few histories that are not fair and excludes none that is,
    so whatever holds for all that are admitted is true.
    """

    def __init__(self, before: Position, gone: Cards) -> None:
        """`gone` are the cards that have left the pyramid and the reserve."""
        rules = before.rules
        self._gone = rank_counts(gone)
        known = known_cards(before)
        self.unseen = [max(0, 4 * rules.packs - count) for count in rank_counts(known)]
        self._placed = {card for card, count in Counter(map(certain, known)).items() if count >= rules.packs}
        self._wastes_pair = rules.waste_pairing or rules.wastes > 1
        self._talon_pairs = self._wastes_pair or rules.allows_fresh_pair or rules.face_up_stock

    def can_show(self, card: Card | None, seen: Card | None) -> bool:
        """Whether a card of the talon, known or not, can be the one that is seen."""
        card, seen = certain(card), certain(seen)
        if seen is None:
            return True
        if card:
            return card.could_be(seen)
        return self.unseen[seen.rank] > 0 and not (seen.suit and seen in self._placed)

    def allows(self, dug: Cards, drawn: Cards, optional: Cards, buried: int = 0) -> bool:
        """Whether these can have gone too: `dug` from the old waste, and `drawn` since.

        Any of `optional`, which were drawn too, may have gone with them. So may `buried` unknown cards
        of the old waste.
        """
        bound, loose, spare = rank_counts(dug), rank_counts(drawn), rank_counts(optional)
        out = [sum(counts) for counts in zip(self._gone, bound, loose, strict=True)]
        # Bound cards cannot pair with one another, so each needs a partner from `free`.
        if self._wastes_pair:
            bound, free = [0] * (KING + 1), out
        elif self._talon_pairs:
            free = [sum(counts) for counts in zip(self._gone, loose, spare, strict=True)]
        else:
            bound, free = [a + b for a, b in zip(bound, loose, strict=True)], self._gone
        wanted = wanted_free = 0
        for rank in range(1, KING):
            for_bound = bound[KING - rank] - free[rank]
            short = max(0, out[KING - rank] - out[rank] - spare[rank], for_bound)
            if short > self.unseen[rank]:
                return False
            wanted, wanted_free = wanted + short, wanted_free + max(0, for_bound)
        if wanted_free > free[_UNKNOWN] or wanted > out[_UNKNOWN] + spare[_UNKNOWN] + buried:
            return False
        if sum(bound[:KING]) > sum(free[:KING]) + self.unseen[KING]:
            return False
        is_odd = sum(out[:KING]) % 2 == 1
        return not is_odd or bool(
            sum(spare[:KING]) or buried or (out[_UNKNOWN] > wanted and self.unseen[KING])
        )


def missing_partners(removed: Iterable[Card | None]) -> list[Card]:
    """The ranks that must have gone with these."""
    counts = rank_counts(removed)
    return [Card(rank) for rank in range(1, KING) for _ in range(counts[KING - rank] - counts[rank])]


# One waste. Whatever lay above the card that now shows has gone, and if a card of the old waste is
# still there, so is everything under it.


_INTO_THE_UNCOUNTED = -1  # in place of a height: the waste was dug below the cards that were listed


class Waste(NamedTuple):
    """What some histories agree on."""

    pile: Pile
    removed: tuple[Card, ...]

    def agreed_with(self, other: "Waste") -> "Waste":
        mine, theirs = self.pile, other.pile
        from_the_top = zip(mine.cards[::-1], theirs.cards[::-1], strict=False)
        cards = tuple(a if a is b else None for a, b in from_the_top)[::-1]
        counted = mine.counted and theirs.counted and len(mine.cards) == len(theirs.cards)
        removed, spare = [], list(other.removed)
        for card in self.removed:
            if card in spare:
                removed.append(spare.pop(spare.index(card)))
        return Waste(Pile(cards, counted), tuple(removed))


@dataclass
class WasteHistories:
    balance: Balance
    old: Pile
    drawn: Cards
    elsewhere: Cards
    """The cards of the other wastes, any of which may have been a partner."""
    room: int
    """How many unknown cards may lie under an uncounted waste."""
    may_be_fresh: bool

    def showing(self, seen: Pile, agreed: Waste | None) -> Waste | None:
        """What the histories that show `seen` have in common with `agreed`; None if there are none."""
        is_possible = False
        for top in self._tops(seen):
            if agreed and not agreed.removed and agreed.pile == ((None,) * len(seen.cards), False):
                if next(self._heights(*self._split(top), top), None) is not None:
                    return agreed  # there is nothing left to disagree about
            elif found := self._with_top(top, seen):
                is_possible, agreed = True, agreed.agreed_with(found) if agreed else found
        return agreed if is_possible else None

    def _tops(self, seen: Pile) -> Iterator[int]:
        """Each card that can be the one seen, counting through the old cards and on through the drawn."""
        column = (*self.old.cards, *self.drawn)
        if not seen.is_empty:
            yield from (
                at for at in reversed(range(len(column))) if self.balance.can_show(column[at], seen.top)
            )
        if not seen.cards or (not self.old.counted and self.room and self.balance.can_show(None, seen.top)):
            yield _INTO_THE_UNCOUNTED

    def _split(self, top: int) -> tuple[list[Card | None], list[Card | None]]:
        """The drawn cards that lay above the top, and those that lay under it."""
        at = top - len(self.old.cards)
        return list(self.drawn[max(0, at + 1) :]), list(self.drawn[: max(0, at)])

    def _heights(self, gone: Cards, undecided: Cards, top: int) -> Iterator[int]:
        """How many of the old cards can be left, from the most down."""
        old, optional = self.old.cards, [*undecided, *self.elsewhere]
        lowest = 0 if self.old.counted else _INTO_THE_UNCOUNTED
        if top >= len(old):
            heights = range(len(old), lowest - 1, -1)
        else:
            heights = range(top + 1, top, -1) if top >= 0 else range(lowest, lowest + 1)
        for height in heights:
            dug, buried = old[max(0, height) :], self.room if height < 0 else 0
            if self.balance.allows(dug, gone, optional, buried) or (
                self._may_begin_with_a_pair(dug, buried)
                and self.balance.allows(dug[:-2], gone, optional, buried)
            ):
                yield height

    def _may_begin_with_a_pair(self, dug: Cards, buried: int) -> bool:
        """P6: the first move may have been the fresh pair of a draw made just before the gap."""
        if not self.may_be_fresh or len(dug) + buried < 2 or not dug:
            return False
        top, under = certain_rank(dug[-1]), certain_rank(dug[-2]) if len(dug) > 1 else 0
        if top and under:
            return top + under == KING
        return not (top or under) or (top + under < KING and self.balance.unseen[KING - top - under] > 0)

    def _with_top(self, top: int, seen: Pile) -> Waste | None:
        old, (gone, undecided) = self.old, self._split(top)

        def is_possible(gone: Cards) -> bool:
            return next(self._heights(gone, undecided, top), None) is not None

        if not is_possible(gone):
            return None
        kept = [self.drawn[top - len(old.cards)]] if top >= len(old.cards) else []
        while undecided:
            card = undecided.pop()
            can_go, can_stay = is_possible([*gone, card]), is_possible(gone)
            if can_go == can_stay:
                undecided.append(card)
                break
            gone, kept = ([*gone, card], kept) if can_go else (gone, [card, *kept])
        height, *lower = self._heights(gone, undecided, top)
        removed = tuple(card for card in (*old.cards[max(0, height) :], *gone) if card and certain_rank(card))
        if top < 0:
            return Waste(Pile((None,) * len(seen.cards), old.counted or seen.is_empty), removed)
        if undecided or lower or height < 0:
            return Waste(Pile(tuple(kept), counted=False), removed)
        return Waste(Pile((*old.cards[:height], *kept), old.counted), removed)


# The whole table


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


class TableChange(NamedTuple):
    """How a later look differs."""

    gone: frozenset[Spot]
    tops: Mapping[PileName, Pile]
    """For each face-up pile of the talon: its top card alone, an empty pile, or NOT_SEEN."""
    stock_size: int | None = None
    pass_number: int | None = None
    may_end_fresh: bool = True
    """False if the table was watched closely enough to know that it did not end on a fresh pair (P6)."""


class _Talon(NamedTuple):
    """How the stock and the wastes stand after some of the histories."""

    stock: tuple[Card | None, ...]
    most: int
    wastes: tuple[Waste, ...]
    passes: frozenset[int]
    fresh: bool


def after_gap(before: Standing, change: TableChange, *, may_be_fresh: bool) -> Standing | None:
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


def as_it_lies(before: Standing, change: TableChange) -> Standing:
    """For a table that fair play cannot explain. Nothing is kept of the talon but what shows."""
    position = before.position
    passes = _passes(position, change, 0) or frozenset([change.pass_number or position.pass_number])
    return _standing(before, change, _only_what_shows(position, change, position.rules.stock_size, passes))


class _Histories:
    def __init__(self, before: Standing, change: TableChange, may_be_fresh: bool) -> None:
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


def _passes(position: Position, change: TableChange, redeals: int) -> frozenset[int]:
    """The passes that it can be after no redeal, or after one or more. Two stand for any number."""
    first, last = position.pass_number + redeals, position.rules.passes
    if not redeals and position.pass_known:
        last = first
    if (told := change.pass_number) is not None:
        return frozenset([told] if first <= told <= (last or told) else [])
    return frozenset(number for number in (first, first + 1) if number <= (last or number))


def _only_what_shows(position: Position, change: TableChange, most: int, passes: frozenset[int]) -> _Talon:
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


def _standing(before: Standing, change: TableChange, talon: _Talon, *, is_fair: bool = False) -> Standing:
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


def tops_of(position: Position) -> dict[PileName, Pile]:
    piles = {name: position.pile(name) for name in spots.face_up_talon(position.rules)}
    return {name: top_alone(pile) for name, pile in piles.items()}


def top_cards(piles: dict[PileName, Pile]) -> dict[PileName, Card | None]:
    return {name: pile.top for name, pile in piles.items() if pile.cards}


def top_alone(pile: Pile) -> Pile:
    return Pile(pile.cards[-1:], counted=False) if pile.cards else pile if pile.counted else NOT_SEEN


# For callers who keep a position of their own


def catch_up(position: Game | Position, seen: Game | Position) -> Position:
    """What is certain after a later look at the same game, with any number of fair moves in between.

    `seen` is that look, as from `Position.from_table`. Whatever the fair histories disagree on is unknown in
    the result. Raises DealError if there is no fair history.
    """
    before, seen = position_of(position), position_of(seen)
    if before.rules != seen.rules:
        raise DealError(f"the game is played by the rules {before.rules}, and the look is of {seen.rules}")
    held = _still_held(before, seen)
    was = spots.dealt_cards(before)
    before = spots.with_dealt_cards(
        before, was | {spot: _better(was[spot], card) for spot, card in held.items()}
    )
    change = TableChange(
        frozenset(was.keys() - held.keys()),
        tops_of(seen),
        len(seen.stock) if seen.stock_counted else None,
        seen.pass_number if seen.pass_known else None,
    )
    # One look takes a whole pyramid with no waste for a new deal, but so it is just after a redeal.
    changes = [change, change._replace(stock_size=None, pass_number=None)][: 2 if seen.deck else 1]
    for change in changes:
        if after := after_gap(Standing.of(before), change, may_be_fresh=True):
            return after.position.check()
    raise DealError(
        "no fair moves lead from that position to this look: check the cards and the stock's size"
    )


def _better(known: Card | None, seen: Card | None) -> Card | None:
    return known if known and (known.suit or not seen) else seen


def _still_held(before: Position, seen: Position) -> dict[Spot, Card | None]:
    """The dealt cards in the look, which have to be among those that were there."""
    for name in spots.reserves(seen.rules):
        old, now = before.pile(name), seen.pile(name)
        if not now.counted:
            tops = [
                at for at, card in enumerate(old.cards) if now.top and (not card or card.could_be(now.top))
            ]
            if len(tops) == 1:
                seen = seen.with_pile(name, Pile((*old.cards[: tops[0]], now.top)))
        if not (old.counted and seen.pile(name).counted):
            raise DealError(f"both looks have to give every card of {name}")
    was, held = spots.dealt_cards(before), spots.dealt_cards(seen)
    strays = [
        place_name(spots.place_of(spot))
        for spot, card in held.items()
        if spot not in was or (card and (old_card := was[spot]) and not card.could_be(old_card))
    ]
    if strays:
        raise DealError(f"the look shows cards that were not there before, at {listed_briefly(strays)}")
    return held
