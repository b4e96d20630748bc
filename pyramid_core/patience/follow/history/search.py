"""Finds the simplest moves that lead from a position to a view, on a table that was watched meanwhile.

It is an A* search in which everything has a cost: how surprising it would be, in units of one ordinary
move. A reading that disagrees costs something too (`fit`), so the rules decide between readings.
"""

from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush
from itertools import combinations, count
from math import inf
from typing import NamedTuple

from pyramid_core.cards import KING, Card
from pyramid_core.patience.follow.history.fit import Costed, fit
from pyramid_core.patience.follow.history.record import Count, Step, advance, removal_at
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import known_cards, rank_counts
from pyramid_core.patience.follow.seen.view import Glimpse, Spot, View
from pyramid_core.patience.move import DRAW, REDEAL, IllegalMoveError, Move, Place
from pyramid_core.patience.piles import UNKNOWN, PileName
from pyramid_core.patience.position import Position

# Set on staged films.
MOVE = 1.0
KNOWN_DRAW = 0.7  # cheaper, since a later pass is often flipped through without a pause
TURN_OVER = 1.2  # dearer than taking the waste's last card, which looks the same
FROM_HAND = 0.3  # on top of its draw and its removal
KING_THROWN = 0.1
MISCOUNT, EACH_MISCOUNTED = 2.5, 0.1
EARLY = 3.0  # a move that would be good, were it not for a card or a rule in the way
WRONG_SUM = 4.2  # just under two cards paired from the hand, unless that is known to happen
WRONG_SUM_IF_FROM_HAND = 6.0
WAVERING_STAYS, WAVERING_GOES = 1.1, 0.3

MOST_NODES = 1500
MOST_GONE_IN_A_FOUL = 6

Steps = tuple[Step | Count, ...]


class CostedPath(NamedTuple):
    cost: float
    steps: Steps


class _Node(NamedTuple):
    position: Position
    dug: frozenset[PileName] = frozenset()
    """The wastes that have lost the card that was on top at the start."""


class MoveSearch:
    def __init__(self, start: Position, view: View, serial: int, *, fouls: bool, from_hand: bool) -> None:
        """New cards are numbered from `serial`, by their pile."""
        self.start, self.view, self.serial = start, view, serial
        self.wastes, self.face_up = spots.wastes(start.rules), spots.face_up_talon(start.rules)
        held = spots.dealt_cards(start)
        self.gone = {spot: card for spot, card in held.items() if view.at(spot) is None}
        self.wavering = {spot for spot, card in held.items() if card and _wavers(view.at(spot), card)}
        self.fouls = fouls and len(self.gone) <= MOST_GONE_IN_A_FOUL
        self.wrong_sum = WRONG_SUM_IF_FROM_HAND if from_hand else WRONG_SUM
        self.can_see_a_draw = not all(top and top.hidden for top in map(view.top, self.wastes))

    def cheapest(self, limit: float) -> CostedPath | None:
        """The cheapest way to the view, if there is one that costs less than `limit`."""
        order, best, visited = count(), None, set[_Node]()
        queue = [(self._at_least(self.start), 0, CostedPath(0, ()), _Node(self.start))]
        while queue and len(visited) < MOST_NODES:
            bound, _, path, node = heappop(queue)
            if bound >= limit:
                break
            if node in visited:
                continue
            visited.add(node)
            cost, news = self._ending(node)
            if path.cost + cost < limit:
                limit = path.cost + cost
                best = CostedPath(limit, path.steps + news)
            for cost, steps in self._edges(node.position, path.steps):
                if path.cost + cost < limit:
                    after, longer = self._after(node, steps), CostedPath(path.cost + cost, path.steps + steps)
                    # Of equal paths the newest is taken first, so that moves are not tried in every order.
                    bound = round(longer.cost + self._at_least(after.position), 3)
                    heappush(queue, (bound, -next(order), longer, after))
        return best and best._replace(steps=_tidied(best.steps) if len(self.wastes) == 1 else best.steps)

    def _after(self, node: _Node, steps: Steps) -> _Node:
        position, dug = node
        for step in steps:
            position = advance(position, step)
            dug |= {at for at in self.wastes if len(position.pile(at).cards) < len(self.start.pile(at).cards)}
        return _Node(position, dug)

    def _at_least(self, position: Position) -> float:
        ranks = rank_counts(
            Card(card.rank) for spot, card in self.gone.items() if card and _holds(position, spot)
        )
        return MOVE * (ranks[KING] + sum(max(ranks[low], ranks[KING - low]) for low in range(1, 7)))

    def _ending(self, node: _Node) -> Costed:
        """The cost of stopping here, and the news of face-up cards that the position did not know."""
        position = node.position
        if any(_holds(position, spot) for spot in self.gone):
            return inf, ()
        cost = WAVERING_STAYS if self.wavering and all(_holds(position, at) for at in self.wavering) else 0
        news: Steps = ()
        if position.is_won and position.rules.goal == "pyramid":
            return cost, news
        for serial, name in enumerate(self.face_up, self.serial):
            is_same = (
                name != "stock" and name not in node.dug and position.pile(name) == self.start.pile(name)
            )
            doubt, told = fit(position, name, self.view.top(name), serial, undisturbed=is_same)
            cost, news = cost + doubt, news + told
            position = advance(position, told[0]) if told else position
        return cost, news

    # What may have been done next

    def _edges(self, position: Position, before: Steps) -> Iterator[Costed]:
        legal = position.legal_moves()
        has_drawn = bool(before) and isinstance(before[-1], Step) and before[-1].move.kind == "draw"
        # The last edge is tried first, and removals are the likeliest to have come first.
        if self.can_see_a_draw and not position.is_won and not (has_drawn and not position.waste_top):
            yield from self._turns(position, legal)  # never one unknown card on another: that is a guess
        yield from self._pairs_with_unknown(position)
        for move in reversed(legal):
            if has_drawn and not any(place in ("under", *self.face_up) for place in move.places):
                continue  # it could as well have come before the draw, and is tried there
            if move.kind == "remove" and (cost := self._cost_of_taking(position, move.places)) < inf:
                yield MOVE + cost, (Step(move),)
        if self.fouls and not position.is_won and not any(isinstance(s, Step) and s.foul for s in before):
            yield from self._foul_removals(position)

    def _cost_of_taking(self, position: Position, places: tuple[Place, ...]) -> float:
        """Only a missing card can have been taken, and one under a hand is not missing."""
        wavering = 0
        for place in places:
            if place == "under" or place in self.face_up:
                if (top := self.view.top("waste" if place == "under" else str(place))) and top.hidden:
                    return inf
            elif (spot := _spot_of(position, place)) in self.wavering:
                wavering += 1
            elif spot not in self.gone:
                return inf
        return inf if wavering == len(places) else WAVERING_GOES * wavering

    def _turns(self, position: Position, legal: list[Move]) -> Iterator[Costed]:
        has_waste = any(position.pile(name).cards for name in self.wastes)
        if DRAW in legal:
            yield KNOWN_DRAW if position.stock and position.stock[0] else MOVE, (Step(DRAW),)
        elif position.stock and self.fouls:
            yield EARLY, (Step(DRAW, foul=_objection(position, DRAW)),)
        elif not position.stock and self.wastes and spots.room(position):
            yield MOVE + MISCOUNT, (Count(1), Step(DRAW))
        if position.stock and not any(position.stock):
            if position.rules.draw == 1 and only_kings_left(position):
                yield KING_THROWN, THROWN_KING
                return
            cost = MISCOUNT + EACH_MISCOUNTED * len(position.stock)
            if has_waste and position.passes_left != 0:
                yield cost + TURN_OVER, (Count(0), Step(REDEAL))
            if position.rules.face_up_stock and not self.view.top("stock"):
                yield cost, (Count(0),)
        elif REDEAL in legal:
            yield TURN_OVER, (Step(REDEAL),)
        elif not position.stock and has_waste and self.fouls:
            yield EARLY, (Step(REDEAL, foul=_objection(position, REDEAL)),)

    def _pairs_with_unknown(self, position: Position) -> Iterator[Costed]:
        """A card that leaves alone was paired with one that we never saw, which tells us that one's rank."""
        piles = (*self.face_up, *spots.reserves(position.rules))
        blanks: list[Place] = [
            name for name in piles if not (p := position.pile(name)).top and not p.is_empty
        ]
        blanks += [at for at in position.exposed() if position.pyramid[at] is UNKNOWN and at in self.gone]
        if not blanks:
            return
        beside = [card for spot, card in self.gone.items() if _holds(position, spot)]
        beside += [position.card_at(place) for place in ("under", *self.face_up)]
        partners = {KING - card.rank for card in beside if card and card.rank != KING}
        counts = rank_counts(known_cards(position))
        for place in blanks:
            is_no_news = position.fresh and place in self.wastes and position.rules.draw == 1  # a thrown king
            for rank in sorted(partners if is_no_news else partners | {KING}):
                show = Move("show", (Card(rank),), (place,))
                for move in (
                    position.apply(show).legal_moves() if counts[rank] < 4 * position.rules.packs else ()
                ):
                    if place in move.places and (cost := self._cost_of_taking(position, move.places)) < inf:
                        yield MOVE + FROM_HAND + cost, (Step(show, seen=False), Step(move))

    def _foul_removals(self, position: Position) -> Iterator[Costed]:
        missing = {spots.place_of(spot) for spot in self.gone}
        wavering = {spots.place_of(spot) for spot in self.wavering}
        takeable = [*sorted(missing | wavering, key=lambda at: str(at).zfill(2)), *self.face_up, "under"]
        takeable = [place for place in takeable if position.card_at(place)]
        for places in (*combinations(takeable, 1), *combinations(takeable, 2)):
            if "under" in places and "waste" not in places:
                continue
            move = removal_at(position, *places)
            adds_up = sum(card.rank for card in move.cards) == KING
            if not adds_up and missing.isdisjoint(places):
                continue  # a pile can change in too many innocent ways
            if (cost := self._cost_of_taking(position, places)) < inf and (why := _objection(position, move)):
                yield cost + (EARLY if adds_up else self.wrong_sum), (Step(move, foul=why),)


def _holds(position: Position, spot: Spot) -> bool:
    if isinstance(spot, int):
        return position.pyramid[spot] is not None
    return len(position.pile(spot[0]).cards) > spot[1]


def _spot_of(position: Position, place: Place) -> Spot:
    return place if isinstance(place, int) else (place, len(position.pile(place).cards) - 1)


def _wavers(glimpse: Glimpse | None, card: Card) -> bool:
    """Something lies there, but it has stopped looking like the card that did."""
    return bool(
        glimpse and not glimpse.hidden and glimpse.changed is not False and card.rank not in glimpse.ranks
    )


def _objection(position: Position, move: Move) -> str | None:
    try:
        position.move_at(*move.places) if move.kind == "remove" else position.resolve(move)
    except IllegalMoveError as error:
        return str(error)
    return None


def _tidied(steps: Steps) -> Steps:
    """Joins each draw to the news of what it turned up."""
    tidy: list[Step | Count] = []
    for step in steps:
        last = tidy[-1] if tidy else None
        is_news = isinstance(step, Step) and step.move.kind == "show" and step.move.places == ("waste",)
        if is_news and isinstance(step, Step) and isinstance(last, Step) and last.move == DRAW:
            tidy[-1] = last._replace(move=replace(DRAW, cards=step.move.cards), seen=step.seen)
        else:
            tidy.append(step)
    return tuple(tidy)


def only_kings_left(position: Position) -> bool:
    """Whether the rest of the stock is kings, which may all have been thrown away unseen by now."""
    unknown = bool(position.stock) and position.stock_counted and not any(position.stock)
    return unknown and all(card.rank == KING for card in position.unseen())


THROWN_KING: Steps = (
    Step(Move("draw", (Card(KING),)), seen=False),
    Step(Move("remove", (Card(KING),), ("waste",)), seen=False),
)
