"""Explains a view of a watched table: play went on, a card was misread, or moves were taken back."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pyramid_core.cards import KING, Card
from pyramid_core.patience.follow.history.fit import MISREAD, OTHER_SUIT
from pyramid_core.patience.follow.history.record import Record, Step, is_play
from pyramid_core.patience.follow.history.search import MOVE, MoveSearch, Steps
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.evidence import Evidence
from pyramid_core.patience.follow.seen.readings import Reading, Trust, fitting, with_reading
from pyramid_core.patience.follow.seen.view import Spot, View
from pyramid_core.patience.move import REDEAL

# Costs are in the units of `search`: one ordinary move.
OTHER_READING = 0.9
TAKE_BACK, EACH_TAKEN_BACK, DEAREST_TAKE_BACK = 2.0, 0.5, 4.0
GUESS_WITHDRAWN = 1.2
DEAREST = 8.0  # past this, an explanation would be invention, and the player is asked instead
MOST_TAKE_BACKS_TRIED = 6


class Explanation(NamedTuple):
    """How the table came to look as it does."""

    base: Record
    """The record to go on from: as it was, or wound back."""
    steps: Steps = ()
    reread: Reading | None = None
    takes_back: bool = False
    cost: float = 0

    @property
    def moves(self) -> list[Step]:
        return [step for step in self.steps if isinstance(step, Step) and is_play(step)]

    @property
    def foul(self) -> Step | None:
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
        if is_strained or not all(isinstance(step, Step) and step.seen for step in self.steps):
            return False
        # The waste's top card lifted for a pair looks like a redeal, or like a draw that cannot be read.
        after = self.record.position
        has_drawn_blind = after.fresh and moves and not after.waste_top
        return not has_drawn_blind and not (moves and moves[-1].move == REDEAL)


def best_explanation(
    record: Record, evidence: Evidence, view: View, *, fouls: bool = True
) -> Explanation | None:
    returned = returned_spots(record, view)
    options = list(_take_backs(record, returned))
    if not returned:
        options += [Explanation(record), *_rereadings(record, evidence, view)]
    best, limit, wastes = None, DEAREST, spots.wastes(record.position.rules)
    for option in sorted(options, key=lambda option: option.cost):
        if option.cost >= limit:
            break
        start = with_reading(option.base.position, option.reread) if option.reread else option.base.position
        changed = tuple(name for name in wastes if start.pile(name) != record.position.pile(name))
        seen = view.uncompared(changed) if option.takes_back else view
        search = MoveSearch(
            start, seen, evidence.next_serial, fouls=fouls, from_hand=bool(record.plays_from_hand)
        )
        if path := search.cheapest(limit - option.cost):
            limit = option.cost + path.cost
            best = option._replace(steps=path.steps, cost=limit)
    return best


def returned_spots(record: Record, view: View) -> set[Spot]:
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


def _take_backs(record: Record, returned: set[Spot]) -> Iterator[Explanation]:
    entries = record.entries
    implied = [isinstance(entry, Step) and not entry.seen for entry in entries]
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
        if count == 2 and implied[at] and isinstance(last, Step):
            # The first card to leave alone may just have been half of a pair, picked up one at a time.
            cost = (
                GUESS_WITHDRAWN if record.plays_from_hand <= 1 or "under" in last.move.places else TAKE_BACK
            )
        yield Explanation(record.up_to(at), takes_back=True, cost=cost)


def _rereadings(record: Record, evidence: Evidence, view: View) -> Iterator[Explanation]:
    """Each doubtful card that this view has a bearing on, as each rank that would make a difference."""
    position, face_up = record.position, spots.face_up_talon(record.position.rules)
    held = spots.dealt_cards(position)
    in_play = [card for spot, card in held.items() if not view.at(spot)]
    in_play += [position.card_at(place) for place in (*face_up, "under")]
    shown = {rank for _, top in view.tops(face_up) for rank in top.ranks}
    partners = {KING - card.rank for card in in_play if card}
    for card in in_play:
        if isinstance(card, Reading) and card.trust is Trust.DOUBTED:
            yield from _as_ranks(record, evidence, card, partners | shown | {KING})
    for spot, card in held.items():
        # A fifth card of its rank may have turned up.
        if isinstance(card, Reading) and card.rank in shown and (now := view.at(spot)):
            if card.trust is Trust.DOUBTED:
                yield from _as_ranks(
                    record, evidence, card, {each.rank for each in evidence.candidates(card)[:3]}
                )
            if card.trust < Trust.TOLD and now.rank != card.rank and (other := fitting(position, now.cards)):
                yield Explanation(
                    record, reread=Reading.of(other, card.serial, Trust.DOUBTED), cost=OTHER_READING
                )


def _as_ranks(record: Record, evidence: Evidence, card: Reading, ranks: set[int]) -> Iterator[Explanation]:
    for rank in sorted(ranks - {0, card.rank}):
        readings = [each for each in evidence.candidates(card) if each.rank == rank]
        if other := fitting(record.position, readings or [Card(rank)]):
            cost = OTHER_READING if evidence.supports(card, rank) else MISREAD
            yield Explanation(record, reread=Reading.of(other, card.serial, Trust.DOUBTED), cost=cost)
