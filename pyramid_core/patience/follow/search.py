"""Finds the likeliest moves that lead from a position to a view.

It is an A* search in which everything has a cost: how surprising it would be, in units of one ordinary
move. A reading that disagrees costs something too, so the rules decide between readings.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush
from itertools import combinations, count
from math import inf
from typing import NamedTuple

from pyramid_core.cards import KING, Card
from pyramid_core.patience.follow.record import STOCK_EMPTY, Step, advance, fitting, is_placed, removal_at
from pyramid_core.patience.follow.view import Glimpse, View
from pyramid_core.patience.move import DRAW, REDEAL, IllegalMoveError, Move, Pile, Place
from pyramid_core.patience.position import Position

# What was done.
MOVE = 1.0
KNOWN_DRAW = 0.7  # cheaper, since a later pass is often flipped through without a pause
TURN_OVER = 1.2  # dearer than taking the waste's last card, which looks the same
FROM_HAND = 0.3  # on top of its draw and its removal
KING_THROWN = 0.1
MISCOUNT, EACH_MISCOUNTED = 2.5, 0.1
EARLY = 3.0  # a move that would be good, were it not for a card or a rule in the way
WRONG_SUM = 4.2  # just under two cards paired from the hand, unless that is known to happen
WRONG_SUM_IF_FROM_HAND = 6.0

# What was seen.
NUDGED = 0.3
OTHER_SUIT = 0.5
SECOND_CHOICE = 0.6
LOOKS_THE_SAME = 3.0
LOOKS_DIFFERENT = 2.0
SEEN_TWICE, SURELY_SEEN_TWICE = 1.5, 2.5
MISREAD = 2.5
WAVERING_STAYS, WAVERING_GOES = 1.1, 0.3

MOST_NODES = 1500
MOST_GONE_IN_A_FOUL = 6


class Path(NamedTuple):
    cost: float
    steps: tuple[Step, ...]


class _Node(NamedTuple):
    position: Position
    dug: bool = False
    """The waste card that was on top at the start has gone."""


_Edge = tuple[float, tuple[Step, ...]]


class Search:
    def __init__(self, start: Position, view: View, *, fouls: bool = True, from_hand: bool = False) -> None:
        self.start, self.view = start, view
        there = {place: card for place, card in enumerate(start.pyramid) if card}
        self.gone = {place for place in there if view.pyramid[place] is None}
        self.wavering = {place for place, card in there.items() if _wavers(view.pyramid[place], card)}
        self.fouls = fouls and len(self.gone) <= MOST_GONE_IN_A_FOUL
        self.wrong_sum = WRONG_SUM_IF_FROM_HAND if from_hand or not view.continuous else WRONG_SUM
        self.waste_hidden = bool(view.waste and view.waste.hidden)

    def cheapest(self, limit: float) -> Path | None:
        """The cheapest way to the view, if there is one that costs less than `limit`."""
        order, best, visited = count(), None, set[_Node]()
        queue = [(self._at_least(self.start), 0, Path(0, ()), _Node(self.start))]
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
                best = Path(limit, _tidied(path.steps + news))
            for cost, steps in self._edges(node.position, path.steps):
                position, dug = node
                for step in steps:
                    position = advance(position, step.move)
                    dug = dug or len(position.waste) < len(self.start.waste)
                longer = Path(path.cost + cost, path.steps + steps)
                # Of equal paths the newest is taken first, so that many moves are not tried in every order.
                bound = round(longer.cost + self._at_least(position), 3)
                heappush(queue, (bound, -next(order), longer, _Node(position, dug)))
        return best

    def news(self) -> tuple[Step, ...]:
        """What the view tells of the piles, if no move has been made."""
        return self._ending(_Node(self.start))[1]

    def _at_least(self, position: Position) -> float:
        ranks = Counter(card.rank for place in self.gone if (card := position.pyramid[place]))
        return MOVE * (ranks[KING] + sum(max(ranks[low], ranks[KING - low]) for low in range(1, 7)))

    # What may have been done next

    def _edges(self, position: Position, before: tuple[Step, ...]) -> Iterator[_Edge]:
        legal = position.legal_moves()
        # The last edge is tried first, and removals are the likeliest to have come first.
        if not self.waste_hidden and not position.is_won:
            yield from self._turns(position, legal, before)
        yield from self._pairs_with_unknown(position)
        has_drawn = bool(before) and before[-1].move.kind == "draw"
        for move in reversed(legal):
            if has_drawn and all(isinstance(place, int) for place in move.places):
                continue  # it could as well have come before the draw, and is tried there
            if move.kind == "remove" and (cost := self._cost_of_taking(move.places)) < inf:
                yield MOVE + cost, (Step(move),)
        if self.fouls and not position.is_won and not any(step.foul for step in before):
            yield from self._foul_removals(position)

    def _cost_of_taking(self, places: tuple[Place, ...]) -> float:
        """Only a missing card can have been taken, and one under a hand is not missing."""
        wavering = sum(place in self.wavering for place in places)
        if wavering == len(places):
            return inf
        for place in places:
            glimpse = self.view.at(place)
            if glimpse and (glimpse.hidden or (isinstance(place, int) and place not in self.wavering)):
                return inf
        return WAVERING_GOES * wavering

    def _turns(self, position: Position, legal: list[Move], before: tuple[Step, ...]) -> Iterator[_Edge]:
        if before and before[-1].move == DRAW and not position.waste_top:
            return  # one unknown card on another would be a guess at how many were drawn
        known = bool(position.stock and position.stock[0])
        if DRAW in legal:
            yield KNOWN_DRAW if known else MOVE, (Step(DRAW),)
        elif position.stock and self.fouls:
            yield EARLY, (Step(DRAW, foul=_objection(position, DRAW)),)
        elif not position.stock and position.unseen():
            yield MOVE + MISCOUNT, (Step(DRAW),)
        if position.stock and not any(position.stock):
            if only_kings_left(position):
                yield KING_THROWN, thrown_king()
                return
            cost, ran_out = MISCOUNT + EACH_MISCOUNTED * len(position.stock), Step(STOCK_EMPTY, seen=False)
            if position.waste and position.passes_left != 0:
                yield cost + TURN_OVER, (ran_out, Step(REDEAL))
            if position.rules.face_up_stock and not self.view.stock_top:
                yield cost, (ran_out,)
        elif REDEAL in legal:
            yield TURN_OVER, (Step(REDEAL),)
        elif not position.stock and position.waste and self.fouls:
            yield EARLY, (Step(REDEAL, foul=_objection(position, REDEAL)),)

    def _pairs_with_unknown(self, position: Position) -> Iterator[_Edge]:
        """A card that leaves alone was paired with one that we never saw, which tells us that one's rank."""
        if not (pile := position.asks):
            return
        beside: list[Place] = [*self.gone, "under" if pile == "waste" else "waste"]
        wanted = {KING - card.rank for place in beside if (card := position.card_at(place))}
        if not position.fresh:  # a drawn king that left no trace is no news
            wanted.add(KING)
        for rank in sorted(wanted & {card.rank for card in position.unseen()}):
            show = Move("show", (Card(rank),), (pile,))
            for move in position.apply(show).legal_moves():
                if pile in move.places and (cost := self._cost_of_taking(move.places)) < inf:
                    yield MOVE + FROM_HAND + cost, (Step(show, seen=False), Step(move))

    def _foul_removals(self, position: Position) -> Iterator[_Edge]:
        spots: list[Place] = [*sorted(self.gone | self.wavering), "waste", "stock", "under"]
        spots = [place for place in spots if position.card_at(place)]
        for places in (*combinations(spots, 1), *combinations(spots, 2)):
            if "under" in places and "waste" not in places:
                continue
            move = removal_at(position, *places)
            adds_up = sum(card.rank for card in move.cards) == KING
            if not adds_up and not self.gone.intersection(places):
                continue  # a pile can change in too many innocent ways
            if (cost := self._cost_of_taking(places)) < inf and (why := _objection(position, move)):
                yield cost + (EARLY if adds_up else self.wrong_sum), (Step(move, foul=why),)

    # How well a position fits the view

    def _ending(self, node: _Node) -> _Edge:
        """The cost of stopping here, and the news of face-up cards that the position did not know."""
        position = node.position
        if any(position.pyramid[place] for place in self.gone):
            return inf, ()
        cost = WAVERING_STAYS if self.wavering and all(position.pyramid[at] for at in self.wavering) else 0
        news: tuple[Step, ...] = ()
        if position.is_won and position.rules.goal == "pyramid":
            return cost, news
        undisturbed = not node.dug and len(position.waste) == len(self.start.waste)
        piles: tuple[Pile, ...] = ("waste", "stock") if position.rules.face_up_stock else ("waste",)
        for pile in piles:
            doubt, told = _fit(
                position, pile, self.view.at(pile), undisturbed=undisturbed and pile == "waste"
            )
            cost, news = cost + doubt, news + told
            position = advance(position, told[0].move) if told else position
        return cost, news


def _wavers(glimpse: Glimpse | None, card: Card) -> bool:
    """Something lies there, but it has stopped looking like the card that did."""
    return bool(
        glimpse and not glimpse.hidden and glimpse.changed is not False and card.rank not in glimpse.ranks
    )


def _fit(position: Position, pile: Pile, glimpse: Glimpse | None, *, undisturbed: bool) -> _Edge:
    cards, counted = position.waste, position.waste_counted
    if pile == "stock":
        cards, counted = position.stock, position.stock_counted
    if glimpse is None:
        return (inf, ()) if cards else (0, () if counted else (Step(Move("show", (), (pile,))),))
    if glimpse.hidden:
        return 0, ()
    if not cards and counted:
        return (inf if glimpse.rank_sure else MISREAD), ()
    top, cost = position.card_at(pile), 0.0
    if pile == "waste" and glimpse.changed is False:
        if undisturbed and top:
            return 0, ()
        cost = 0 if undisturbed or not position.waste[:-1] else LOOKS_THE_SAME
    elif undisturbed and cards and glimpse.changed:
        cost = NUDGED if glimpse.sure and top and top.could_be(glimpse.cards[0]) else LOOKS_DIFFERENT
    elif undisturbed and top and glimpse.sure and not top.could_be(glimpse.cards[0]):
        cost = LOOKS_DIFFERENT
    if not glimpse.cards:
        return cost, ()
    if top:
        return cost + _disagreement(top, glimpse), ()
    doubt, card = _new_card(position, glimpse)
    return cost + doubt, (Step(Move("show", (card,), (pile,))),) if card else ()


def _disagreement(card: Card, glimpse: Glimpse) -> float:
    if card.rank == glimpse.rank:
        return 0 if card.could_be(glimpse.cards[0]) else OTHER_SUIT
    return SECOND_CHOICE if card.rank in glimpse.ranks else inf if glimpse.rank_sure else MISREAD


def _new_card(position: Position, glimpse: Glimpse) -> tuple[float, Card | None]:
    """The likeliest reading of a card that has not been seen before."""
    cost = 0.0
    if is_placed(position, glimpse.cards[0]):
        lies_on_its_like = glimpse.changed and position.card_at("under") == glimpse.cards[0]
        cost = SURELY_SEEN_TWICE if glimpse.sure else 0 if lies_on_its_like else SEEN_TWICE
    for rank in glimpse.ranks:
        readings = [card for card in glimpse.cards[: 1 if glimpse.sure else None] if card.rank == rank]
        if card := fitting(position, readings):
            return cost, card
    return (inf if glimpse.rank_sure else MISREAD), None


def _objection(position: Position, move: Move) -> str | None:
    try:
        position.move_at(*move.places) if move.kind == "remove" else position.resolve(move)
    except IllegalMoveError as error:
        return str(error)
    return None


def _tidied(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """Joins each draw to the news of what it turned up."""
    tidy: list[Step] = []
    for step in steps:
        if tidy and tidy[-1].move == DRAW and step.move.kind == "show" and step.move.places == ("waste",):
            tidy[-1] = tidy[-1]._replace(move=replace(DRAW, cards=step.move.cards), seen=step.seen)
        else:
            tidy.append(step)
    return tuple(tidy)


def only_kings_left(position: Position) -> bool:
    """Whether the rest of the stock is kings, which may all have been thrown away unseen by now."""
    unknown = bool(position.stock) and position.stock_counted and not any(position.stock)
    return unknown and all(card.rank == KING for card in position.unseen())


def thrown_king() -> tuple[Step, ...]:
    king = (Card(KING),)
    return Step(Move("draw", king), seen=False), Step(Move("remove", king, ("waste",)), seen=False)
