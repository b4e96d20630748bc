"""Finds what best explains a view of a watched table: play went on, a card was misread, or moves were undone.

It is an A* search in which everything has a cost: how surprising it would be, in units of one ordinary
move. A reading that disagrees costs something too (`fit`), so the rules decide between readings.
"""

from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush
from itertools import combinations, count, islice
from math import inf
from typing import NamedTuple, TypeAlias

from pyramid_core.cards import KING, Card
from pyramid_core.patience.follow import spots
from pyramid_core.patience.follow.evidence import (
    CardReading,
    Evidence,
    Trust,
    admitted,
    fitting,
    is_placed,
    known_cards,
    rank_counts,
    trust_of,
    with_reading,
)
from pyramid_core.patience.follow.record import (
    THROWN_KING,
    Record,
    Steps,
    StockCount,
    TableMove,
    advance,
    is_play,
    only_kings_left,
    removal_at,
)
from pyramid_core.patience.follow.spots import Spot
from pyramid_core.patience.follow.view import Glimpse, TableView
from pyramid_core.patience.layout import lying_on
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

Costed: TypeAlias = tuple[float, Steps]


class CostedPath(NamedTuple):
    cost: float
    steps: Steps


class _Node(NamedTuple):
    position: Position
    dug: frozenset[PileName] = frozenset()
    """The wastes that have lost the card that was on top at the start."""


class MoveSearch:
    def __init__(
        self, start: Position, view: TableView, serial: int, *, fouls: bool, from_hand: bool
    ) -> None:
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
        has_drawn = bool(before) and isinstance(before[-1], TableMove) and before[-1].move.kind == "draw"
        # The last edge is tried first, and removals are the likeliest to have come first.
        if self.can_see_a_draw and not position.is_won and not (has_drawn and not position.waste_top):
            yield from self._turns(position, legal)  # never one unknown card on another: that is a guess
        yield from self._pairs_with_unknown(position)
        for move in reversed(legal):
            if has_drawn and not any(place in ("under", *self.face_up) for place in move.places):
                continue  # it could as well have come before the draw, and is tried there
            if move.kind == "remove" and (cost := self._cost_of_taking(position, move.places)) < inf:
                yield MOVE + cost, (TableMove(move),)
        if (
            self.fouls
            and not position.is_won
            and not any(isinstance(s, TableMove) and s.foul for s in before)
        ):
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
            yield KNOWN_DRAW if position.stock and position.stock[0] else MOVE, (TableMove(DRAW),)
        elif position.stock and self.fouls:
            yield EARLY, (TableMove(DRAW, foul=_objection(position, DRAW)),)
        elif not position.stock and self.wastes and spots.room(position):
            yield MOVE + MISCOUNT, (StockCount(1), TableMove(DRAW))
        if position.stock and not any(position.stock):
            if position.rules.draw == 1 and only_kings_left(position):
                yield KING_THROWN, THROWN_KING
                return
            cost = MISCOUNT + EACH_MISCOUNTED * len(position.stock)
            if has_waste and position.passes_left != 0:
                yield cost + TURN_OVER, (StockCount(0), TableMove(REDEAL))
            if position.rules.face_up_stock and not self.view.top("stock"):
                yield cost, (StockCount(0),)
        elif REDEAL in legal:
            yield TURN_OVER, (TableMove(REDEAL),)
        elif not position.stock and has_waste and self.fouls:
            yield EARLY, (TableMove(REDEAL, foul=_objection(position, REDEAL)),)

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
                        yield MOVE + FROM_HAND + cost, (TableMove(show, seen=False), TableMove(move))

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
                yield cost + (EARLY if adds_up else self.wrong_sum), (TableMove(move, foul=why),)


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
    """The rule that a move broke. A covered card has gone by now, so the referee's words would not do."""
    rules = position.rules
    for place in (at for at in move.places if isinstance(at, int)):
        covers = [at for at in lying_on(place, rules.rows) if position.pyramid[at]]
        if covers and not (rules.cover_pair and set(covers) <= set(move.places)):
            how = "half covered" if len(covers) == 1 else "covered"
            by = " and ".join(str(position.card_at(at) or "a card") for at in covers)
            return f"{position.card_at(place)} was still {how} by {by} (P3)"
    try:
        position.move_at(*move.places) if move.kind == "remove" else position.resolve(move)
    except IllegalMoveError as error:
        return str(error)
    return None


def _tidied(steps: Steps) -> Steps:
    """Joins each draw to the news of what it turned up."""
    tidy: list[TableMove | StockCount] = []
    for step in steps:
        last = tidy[-1] if tidy else None
        is_news = isinstance(step, TableMove) and step.move.kind == "show" and step.move.places == ("waste",)
        if is_news and isinstance(step, TableMove) and isinstance(last, TableMove) and last.move == DRAW:
            tidy[-1] = last._replace(move=replace(DRAW, cards=step.move.cards), seen=step.seen)
        else:
            tidy.append(step)
    return tuple(tidy)


# How well the top of a pile fits what is seen there


# Set on staged films.
NUDGED = 0.3
OTHER_SUIT = 0.5
SECOND_CHOICE = 0.6
LOOKS_THE_SAME = 3.0
LOOKS_DIFFERENT = 2.0
SEEN_TWICE, SURELY_SEEN_TWICE = 1.5, 2.5
MISREAD = 2.5


def fit(
    position: Position, name: PileName, glimpse: Glimpse | None, serial: int, *, undisturbed: bool
) -> Costed:
    """The cost, and any news of the pile. A card that is new gets the serial number."""
    pile = position.pile(name)
    if glimpse is None:
        return (
            (inf, ()) if pile.cards else (0, () if pile.counted else (TableMove(Move("show", (), (name,))),))
        )
    if glimpse.hidden:
        return 0, ()
    if pile.is_empty:
        return (inf if glimpse.rank_sure else MISREAD), ()
    top, cost = pile.top, 0.0
    if name != "stock" and glimpse.changed is False:
        if undisturbed and top:
            return 0, ()
        cost = 0 if undisturbed or not pile.cards[:-1] else LOOKS_THE_SAME
    elif undisturbed and pile.cards and glimpse.changed:
        cost = NUDGED if glimpse.sure and top and top.could_be(glimpse.cards[0]) else LOOKS_DIFFERENT
    elif undisturbed and top and glimpse.sure and not top.could_be(glimpse.cards[0]):
        cost = LOOKS_DIFFERENT
    if not glimpse.cards:
        return cost, ()
    if top:
        return cost + _disagreement(top, glimpse), ()
    doubt, card = _new_card(position, name, glimpse, serial)
    return cost + doubt, (TableMove(Move("show", (card,), (name,))),) if card else ()


def _disagreement(card: Card, glimpse: Glimpse) -> float:
    if card.rank == glimpse.rank:
        return 0 if card.could_be(glimpse.cards[0]) else OTHER_SUIT
    if card.rank in glimpse.ranks:
        return SECOND_CHOICE
    return inf if glimpse.rank_sure else MISREAD


def _new_card(position: Position, name: PileName, glimpse: Glimpse, serial: int) -> tuple[float, Card | None]:
    """The likeliest reading of a card that has not been seen before."""
    cost = 0.0
    if is_placed(position, glimpse.cards[0]):
        lies_on_its_like = glimpse.changed and position.pile(name).cards[-2:-1] == glimpse.cards[:1]
        cost = SURELY_SEEN_TWICE if glimpse.sure else 0 if lies_on_its_like else SEEN_TWICE
    for rank in glimpse.ranks:
        readings = tuple(card for card in glimpse.cards if card.rank == rank)
        if fitting(position, readings):
            trust = trust_of(glimpse) if rank == glimpse.rank and not cost else Trust.DOUBTED
            return cost, admitted(position, readings, serial, trust)
    return (inf if glimpse.rank_sure else MISREAD), None


# Where to search from: the game as it stands, with a card read otherwise, or wound back


# Costs are in the units of `search`: one ordinary move.
OTHER_READING = 0.9
TAKE_BACK, EACH_TAKEN_BACK, DEAREST_TAKE_BACK = 2.0, 0.5, 4.0
GUESS_WITHDRAWN = 1.2
DEAREST = 8.0  # past this, an explanation would be invention, and the player is asked instead
MOST_TAKE_BACKS_TRIED = 6


class Hypothesis(NamedTuple):
    """How the table came to look as it does."""

    base: Record
    """The record to go on from: as it was, or wound back."""
    steps: Steps = ()
    reread: CardReading | None = None
    takes_back: bool = False
    cost: float = 0

    @property
    def moves(self) -> list[TableMove]:
        return [step for step in self.steps if isinstance(step, TableMove) and is_play(step)]

    @property
    def foul(self) -> TableMove | None:
        return next((step for step in self.moves if step.foul), None)

    @property
    def record(self) -> Record:
        return self.base.reread([self.reread] if self.reread else []).extended(self.steps)

    @property
    def is_plain(self) -> bool:
        """Whether it is safe to believe while a hand may be half way through a move."""
        moves = self.moves
        is_strained = (
            self.reread or self.takes_back or self.foul or self.cost > MOVE * len(moves) + OTHER_SUIT
        )
        if is_strained or not all(isinstance(step, TableMove) and step.seen for step in self.steps):
            return False
        # The waste's top card lifted for a pair looks like a redeal, or like a draw that cannot be read.
        after = self.record.position
        has_drawn_blind = after.fresh and moves and not after.waste_top
        unsure = moves[-1:] if self.base.position.stock_counted else moves
        return not has_drawn_blind and all(step.move != REDEAL for step in unsure)


def best_explanation(
    record: Record, evidence: Evidence, view: TableView, *, fouls: bool = True
) -> Hypothesis | None:
    returned = returned_spots(record, view)
    options = list(_take_backs(record, returned))
    if not returned:
        options += [Hypothesis(record), *_rereadings(record, evidence, view)]
    best, limit, wastes = None, DEAREST, spots.wastes(record.position.rules)
    for option in sorted(options, key=lambda option: option.cost):
        if option.cost >= limit:
            break
        start = with_reading(option.base.position, option.reread) if option.reread else option.base.position
        start = replace(start, fresh=option.base.may_be_fresh)
        changed = tuple(name for name in wastes if start.pile(name) != record.position.pile(name))
        seen = view.uncompared(changed) if option.takes_back else view
        search = MoveSearch(
            start, seen, evidence.next_serial, fouls=fouls, from_hand=bool(record.plays_from_hand)
        )
        if path := search.cheapest(limit - option.cost):
            limit = option.cost + path.cost
            best = option._replace(steps=path.steps, cost=limit)
    return best


def returned_spots(record: Record, view: TableView) -> set[Spot]:
    """The emptied spots that show their own card again."""
    held = spots.dealt_cards(record.position)
    return {
        spot
        for spot, card in spots.dealt_cards(record.start).items()
        if spot not in held
        and (glimpse := view.at(spot))
        and card
        and glimpse.rank == card.rank
        and (glimpse.rank_sure or glimpse.changed)
    }


def _take_backs(record: Record, returned: set[Spot]) -> Iterator[Hypothesis]:
    entries = record.entries
    implied = [isinstance(entry, TableMove) and not entry.seen for entry in entries]
    kept = (
        at
        for at in reversed(range(len(entries)))
        if (is_play(entries[at]) or implied[at])
        and not (at and implied[at - 1])  # a pair from the hand goes back with its draw
        and (not returned or returned <= spots.dealt_cards(record.standings[at].position).keys())
    )
    for at in islice(kept, MOST_TAKE_BACKS_TRIED):
        count, last = len(entries) - at, entries[-1]
        cost = min(TAKE_BACK + EACH_TAKEN_BACK * count, DEAREST_TAKE_BACK)
        if count == 2 and implied[at] and isinstance(last, TableMove):
            # The first card to leave alone may just have been half of a pair, picked up one at a time.
            cost = (
                GUESS_WITHDRAWN if record.plays_from_hand <= 1 or "under" in last.move.places else TAKE_BACK
            )
        yield Hypothesis(record.up_to(at), takes_back=True, cost=cost)


def _rereadings(record: Record, evidence: Evidence, view: TableView) -> Iterator[Hypothesis]:
    """Each doubtful card that this view has a bearing on, as each rank that would make a difference."""
    position, face_up = record.position, spots.face_up_talon(record.position.rules)
    held = spots.dealt_cards(position)
    in_play = [card for spot, card in held.items() if not view.at(spot)]
    in_play += [position.card_at(place) for place in (*face_up, "under")]
    shown = {rank for _, top in view.tops(face_up) for rank in top.ranks}
    partners = {KING - card.rank for card in in_play if card}
    for card in in_play:
        if isinstance(card, CardReading) and card.trust is Trust.DOUBTED:
            yield from _as_ranks(record, evidence, card, partners | shown | {KING})
    for spot, card in held.items():
        # A fifth card of its rank may have turned up.
        if isinstance(card, CardReading) and card.rank in shown and (now := view.at(spot)):
            if card.trust is Trust.DOUBTED:
                yield from _as_ranks(
                    record, evidence, card, {each.rank for each in evidence.candidates(card)[:3]}
                )
            if card.trust < Trust.TOLD and now.rank != card.rank and (other := fitting(position, now.cards)):
                yield Hypothesis(
                    record, reread=CardReading.of(other, card.serial, Trust.DOUBTED), cost=OTHER_READING
                )


def _as_ranks(record: Record, evidence: Evidence, card: CardReading, ranks: set[int]) -> Iterator[Hypothesis]:
    for rank in sorted(ranks - {0, card.rank}):
        readings = [each for each in evidence.candidates(card) if each.rank == rank]
        if other := fitting(record.position, readings or [Card(rank)]):
            cost = OTHER_READING if evidence.supports(card, rank) else MISREAD
            yield Hypothesis(record, reread=CardReading.of(other, card.serial, Trust.DOUBTED), cost=cost)
