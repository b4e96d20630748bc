"""All that the follower remembers, and how much of that is certain."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from pyramid_core.cards import KING, Card
from pyramid_core.errors import InputError
from pyramid_core.patience.follow import events, spots
from pyramid_core.patience.follow.events import GameEvent, Question, named
from pyramid_core.patience.follow.evidence import (
    CardReading,
    Evidence,
    Overrides,
    Trust,
    certain,
    certain_rank,
    known_cards,
    plain,
    rank_counts,
)
from pyramid_core.patience.follow.record import Record
from pyramid_core.patience.follow.view import TableView
from pyramid_core.patience.move import Place
from pyramid_core.patience.piles import Pile, PileName
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules


class Pending(NamedTuple):
    """A view that has not been taken in, and why."""

    question: Question
    view: TableView


@dataclass(frozen=True, eq=False)
class Memory:
    """It is immutable, so a refused action changes nothing."""

    rules: Rules
    game: Record | None = None
    evidence: Evidence = field(default_factory=Evidence)
    overrides: Overrides = field(default_factory=Overrides)
    pending: Pending | None = None
    is_dealing: bool = False
    may_throw_kings: bool = False
    """A camera has watched since the stock was last counted, and cannot see a drawn king thrown away."""
    deals: int = 0
    swaps: tuple[tuple[int, int], ...] = ()
    """Those that the player has asked for and is yet to make, in order (P16)."""
    is_helped: bool = False
    """Cards were swapped, or a pass was added."""

    @property
    def record(self) -> Record:
        if self.game is None:
            raise InputError("No cards have been seen yet.")
        return self.game

    @property
    def position(self) -> Position:
        """With the likeliest reading of each doubted card."""
        return self.record.position

    def with_record(self, record: Record) -> "Memory":
        return replace(self, game=record)

    def settled_on(self, record: Record, view: TableView) -> "Memory":
        return replace(self, game=record, pending=None, overrides=self.overrides.seeing(view))

    def asking(self, question: Question, view: TableView) -> "Outcome":
        """Tells of each foul and each photo, but only once of being lost."""
        asked = self.pending.question if self.pending and not view.is_photo else None
        is_old = asked and (asked == question or asked.event.kind == question.event.kind == "lost")
        return Outcome(replace(self, pending=Pending(question, view)), () if is_old else (question.event,))

    def swapping(self, swap: tuple[int, int]) -> "Outcome":
        """One of `swaps` has been made."""
        one, other = swap
        cards, start = spots.dealt_cards(self.record.start), self.record.start
        record = self.record.with_start(
            spots.with_dealt_cards(start, cards | {one: cards[other], other: cards[one]})
        )
        left = tuple(each for each in self.swaps if each != swap)
        told = GameEvent("correction", f"Swapped {named([cards[one], cards[other]])}.", places=swap)
        return Outcome(replace(self, game=record, swaps=left, is_helped=True), (told,))

    def reserving(self, serials: int) -> "Memory":
        return replace(self, evidence=replace(self.evidence, next_serial=self.evidence.next_serial + serials))

    def numbering(self, card: Card, trust: Trust) -> tuple["Memory", CardReading]:
        return self.reserving(1), CardReading.of(card, self.evidence.next_serial, trust)


class Outcome(NamedTuple):
    memory: Memory
    events: tuple[GameEvent, ...] = ()

    def then(self, later: "Outcome") -> "Outcome":
        return Outcome(later.memory, self.events + later.events)


# What is known, as against what is only likely


Shown: TypeAlias = Place | tuple[PileName, int]
"""A face-up card: a place, the top of a pile, or a pile and how many cards lie on this one."""

_remembered = lru_cache(maxsize=4)  # each frame of video asks several times about the same memory


def without_doubts(position: Position) -> Position:
    """Where a rank has been seen five times, its discards are not certain, and perhaps none of it is."""
    position = spots.with_each_card(position, lambda card: card if certain_rank(card) else None)
    most = 4 * position.rules.packs
    seen, in_play = rank_counts(known_cards(position)), rank_counts(position.cards_in_play())
    if max(seen[1:]) > most:
        position = replace(
            position, discards=tuple(card for card in position.discards if seen[card.rank] <= most)
        )
        position = spots.with_each_card(position, lambda card: card if in_play[card.rank] <= most else None)
    return plainly(position)


@_remembered
def certain_position(memory: Memory) -> Position:
    position, (fewest, most) = without_doubts(memory.position), stock_range(memory)
    if fewest == len(position.stock):
        return position
    # Thrown kings shift whatever came after them.
    certain_cards = position.stock if not any(position.stock) else ()
    return position.with_pile(
        "stock", Pile((*certain_cards, *[None] * fewest)[:fewest], counted=fewest == most)
    )


def stock_range(memory: Memory) -> tuple[int, int]:
    position, most = memory.record.standings[-1]
    return len(position.stock) - (thrown_kings(position) if memory.may_throw_kings else 0), most


def thrown_kings(position: Position) -> int:
    """How many kings can have gone from the stock without a trace, under the camera's eye."""
    rules, ranks = position.rules, [certain_rank(card) for card in position.stock]
    if rules.face_up_stock or rules.draw > 1:
        return 0
    if any(ranks):  # a later pass: only those that are next
        ranks = ranks[: next((at for at, rank in enumerate(ranks) if rank not in (0, KING)), len(ranks))]
    unseen = 4 * rules.packs - rank_counts(known_cards(position))[KING]
    return ranks.count(KING) + max(0, min(unseen, ranks.count(0)))


def doubts(memory: Memory) -> dict[Shown, list[Card]]:
    position, rules = memory.position, memory.rules
    exposed = position.exposed()
    shown: dict[Shown, Card | None] = {}
    for spot, card in spots.dealt_cards(position).items():
        if isinstance(spot, tuple):
            depth = len(position.pile(spot[0]).cards) - 1 - spot[1]
            shown[(spot[0], depth) if depth else spot[0]] = card
        elif spot in exposed or not rules.face_down:
            shown[spot] = card
    piles = {name: position.pile(name) for name in spots.face_up_talon(rules)}
    shown.update((name, pile.top) for name, pile in piles.items() if not pile.is_empty)
    return {
        at: list(dict.fromkeys([plain(card), *_other_ranks(memory, card)])) if card else []
        for at, card in shown.items()
        if not (certain(card) or position.is_won)
    }


def _other_ranks(memory: Memory, card: Card) -> list[Card]:
    candidates = memory.evidence.candidates(card) if isinstance(card, CardReading) else []
    return [other for other in candidates if other.rank != card.rank][:3]


@_remembered
def open_question(memory: Memory) -> Question | None:
    """In order of how much hangs on the answer."""
    if memory.pending:
        return memory.pending.question
    if memory.game is None or memory.is_dealing or certain_position(memory).is_over:
        return None
    position, rules = likeliest(memory), memory.rules
    if (place := position.asks) is not None:
        return events.card_question(position, place, blocks=True)
    doubted = [at for at in doubts(memory) if not isinstance(at, tuple)]
    exposed = position.exposed()
    if available := [at for at in doubted if isinstance(at, str) or at in exposed]:
        return events.card_question(position, available[-1], blocks=False)
    fewest, most = stock_range(memory)
    if fewest < most and not (position.stock_counted and fewest):
        return events.stock_question(fewest, most)
    if not position.pass_known and rules.passes:
        return events.pass_question(position.pass_number, rules.passes)
    return events.card_question(position, doubted[-1], blocks=False) if doubted else None


@_remembered
def likeliest(memory: Memory) -> Position:
    """What to advise on: each doubted card as its likeliest reading, if the pack has room for that."""
    position = memory.position
    counts = rank_counts(map(plain, known_cards(position)))

    def guess(card: Card) -> Card | None:
        return plain(card) if certain(card) or counts[card.rank] <= 4 * memory.rules.packs else None

    return plainly(spots.with_each_card(position, guess))


def plainly(position: Position) -> Position:
    """With plain cards. A suit that was read twice is dropped, since suits never matter (P1)."""
    known = known_cards(position)
    twins = {card for card, count in Counter(known).items() if card.suit and count > position.rules.packs}
    return spots.with_each_card(position, lambda card: Card(card.rank) if card in twins else plain(card))
