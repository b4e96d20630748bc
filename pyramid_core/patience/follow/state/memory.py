"""All that the follower remembers. It is immutable, so a refused action changes nothing."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pyramid_core.cards import Card
from pyramid_core.errors import InputError
from pyramid_core.patience.follow.history.record import Record
from pyramid_core.patience.follow.seen.evidence import Evidence
from pyramid_core.patience.follow.seen.overrides import Overrides
from pyramid_core.patience.follow.seen.readings import Reading, Trust
from pyramid_core.patience.follow.seen.view import View
from pyramid_core.patience.follow.state.events import Event
from pyramid_core.patience.follow.state.questions import Question
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules


class Pending(NamedTuple):
    """A view that has not been taken in, and why."""

    question: Question
    view: View


@dataclass(frozen=True, eq=False)
class Memory:
    rules: Rules
    game: Record | None = None
    evidence: Evidence = field(default_factory=Evidence)
    overrides: Overrides = field(default_factory=Overrides)
    pending: Pending | None = None
    is_dealing: bool = False
    may_throw_kings: bool = False
    """A camera has watched since the stock was last counted, and cannot see a drawn king thrown away."""
    deals: int = 0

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

    def settled_on(self, record: Record, view: View) -> "Memory":
        return replace(self, game=record, pending=None, overrides=self.overrides.seeing(view))

    def asking(self, question: Question, view: View) -> "Outcome":
        """Tells of each foul and each photo, but only once of being lost."""
        asked = self.pending.question if self.pending and not view.is_photo else None
        is_old = asked and (asked == question or asked.event.kind == question.event.kind == "lost")
        return Outcome(replace(self, pending=Pending(question, view)), () if is_old else (question.event,))

    def reserving(self, serials: int) -> "Memory":
        return replace(self, evidence=replace(self.evidence, next_serial=self.evidence.next_serial + serials))

    def numbering(self, card: Card, trust: Trust) -> tuple["Memory", Reading]:
        return self.reserving(1), Reading.of(card, self.evidence.next_serial, trust)


class Outcome(NamedTuple):
    memory: Memory
    events: tuple[Event, ...] = ()

    def then(self, later: "Outcome") -> "Outcome":
        return Outcome(later.memory, self.events + later.events)
