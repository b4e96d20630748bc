"""Chooses between accounts of a view: play went on, a card was misread, or moves were taken back."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from pyramid_core.cards import KING, Card
from pyramid_core.patience.follow.evidence import Evidence
from pyramid_core.patience.follow.record import Origin, Record, Step, fitting
from pyramid_core.patience.follow.search import MISREAD, MOVE, OTHER_SUIT, Search
from pyramid_core.patience.follow.view import Glimpse, View
from pyramid_core.patience.move import REDEAL, Place

# Costs are in the units of `search`: one ordinary move.
OTHER_READING = 0.9
TAKE_BACK, EACH_TAKEN_BACK, DEAREST_TAKE_BACK = 2.0, 0.5, 4.0
GUESS_WITHDRAWN = 1.2
# Past these, an account would be invention, and the player is asked instead.
MOST_WHILE_WATCHED, MOST_BETWEEN_PHOTOS = 8.0, 30.0
MOST_TAKE_BACKS_TRIED = 6


class Account(NamedTuple):
    """How the table came to look as it does."""

    base: Record
    """The record to go on from: as it was, wound back, or with one card read again."""
    steps: tuple[Step, ...] = ()
    reread: tuple[Origin, Card] | None = None
    taken_back: tuple[Step, ...] = ()
    cost: float = 0

    @property
    def foul(self) -> Step | None:
        return next((step for step in self.steps if step.foul), None)

    @property
    def is_plain(self) -> bool:
        """Whether it is safe to believe while a hand may be half way through a move."""
        moves = sum(step.move.kind != "show" for step in self.steps)
        is_strained = self.reread or self.taken_back or self.foul or self.cost > MOVE * moves + OTHER_SUIT
        if is_strained or not all(step.seen for step in self.steps):
            return False
        # The waste's top card lifted for a pair looks like a redeal, or like a draw that cannot be read.
        after = self.base.extended(self.steps).position
        has_drawn_blind = after.fresh and moves and not after.waste_top
        return not has_drawn_blind and not (self.steps and self.steps[-1].move == REDEAL)


def best_account(record: Record, evidence: Evidence, view: View, *, fouls: bool = True) -> Account | None:
    returned = _returned(record, view)
    options = list(_take_backs(record, returned))
    if not returned:
        options += [(0.0, Account(record)), *_rereadings(record, evidence, view)]
    best, limit = None, MOST_WHILE_WATCHED if view.continuous else MOST_BETWEEN_PHOTOS
    for cost, account in sorted(options, key=lambda option: option[0]):
        if cost >= limit:
            break
        base, seen = account.base, view
        if account.reread:
            base = base.renamed(*account.reread)
        if view.waste and base.position.waste != record.position.waste and account.taken_back:
            seen = replace(view, waste=replace(view.waste, changed=None))
        search = Search(base.position, seen, fouls=fouls, from_hand=bool(record.plays_from_hand))
        if path := search.cheapest(limit - cost):
            limit = cost + path.cost
            best = account._replace(base=base, steps=path.steps, cost=limit)
    return best


def _returned(record: Record, view: View) -> list[int]:
    """The emptied places that show their own card again."""

    def shows(glimpse: Glimpse | None, card: Card | None) -> bool:
        return bool(glimpse and card and glimpse.rank == card.rank and (glimpse.rank_sure or glimpse.changed))

    places = zip(record.positions[0].pyramid, record.position.pyramid, view.pyramid, strict=True)
    return [place for place, (dealt, now, glimpse) in enumerate(places) if not now and shows(glimpse, dealt)]


def _take_backs(record: Record, returned: list[int]) -> Iterator[tuple[float, Account]]:
    steps, habit = record.steps, record.plays_from_hand
    counts = (
        count
        for count in range(1, len(steps) + 1)
        if steps[-count].move.kind != "show"
        and (count == len(steps) or steps[-count - 1].seen)  # a pair from the hand goes back with its draw
        and all(record.positions[-count - 1].pyramid[place] for place in returned)
    )
    for count in islice(counts, MOST_TAKE_BACKS_TRIED):
        cost = min(TAKE_BACK + EACH_TAKEN_BACK * count, DEAREST_TAKE_BACK)
        if count == 2 and not steps[-2].seen:
            # The first card to leave alone may just have been half of a pair, picked up one at a time.
            cost = GUESS_WITHDRAWN if habit == 1 or "under" in steps[-1].move.places else TAKE_BACK
        yield cost, Account(record.rewound(count), taken_back=steps[-count:])


def _rereadings(record: Record, evidence: Evidence, view: View) -> Iterator[tuple[float, Account]]:
    """Each doubtful card that this view has a bearing on, as each rank that would make a difference."""
    position, origins = record.position, record.origins()
    gone: list[Place] = [place for place in origins if isinstance(place, int) and not view.pyramid[place]]
    shown = {rank for top in (view.waste, view.stock_top) if top for rank in top.ranks}
    partners = {KING - card.rank for place in (*gone, "waste", "under") if (card := position.card_at(place))}
    for place, origin in origins.items():
        card, now = record.card_of(origin), view.pyramid[place] if isinstance(place, int) else None
        is_contested = card and now and now.rank != card.rank and card.rank in shown
        if is_contested and now and not evidence.is_told(origin) and (other := fitting(position, now.cards)):
            yield OTHER_READING, Account(record, reread=(origin, other))
        if card is None or not evidence.is_doubtful(origin, card):
            continue
        if place in gone or not isinstance(place, int):
            ranks = partners | shown | {KING}
        elif card.rank in shown:  # a fifth card of its rank may have turned up
            ranks = {rank for rank in range(1, KING + 1) if evidence.supports(origin, rank)}
        else:
            continue
        for rank in sorted(ranks - {0, card.rank}):
            if other := fitting(position, [Card(rank)]):
                cost = OTHER_READING if evidence.supports(origin, rank) else MISREAD
                yield cost, Account(record, reread=(origin, other))
