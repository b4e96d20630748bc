"""Follows one table through taps, photos and video, and deal after deal."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from pyramid_core.cards import Card, CardLike, parse_card
from pyramid_core.errors import InputError
from pyramid_core.patience.analysis.swaps import DealQuality, Swap, judge_deal, winning_swaps
from pyramid_core.patience.follow import events, saving, seeing, spots, taps
from pyramid_core.patience.follow.events import (
    GameEvent,
    Question,
)
from pyramid_core.patience.follow.evidence import (
    CardReading,
    Evidence,
    Trust,
    certain,
    certain_rank,
    plain,
)
from pyramid_core.patience.follow.memory import (
    Memory,
    Outcome,
    Shown,
    certain_position,
    doubts,
    likeliest,
    open_question,
    plainly,
    stock_range,
    without_doubts,
)
from pyramid_core.patience.follow.record import (
    Gap,
    Record,
    StockCount,
    TableMove,
    removal_at,
)
from pyramid_core.patience.follow.saving import Parts
from pyramid_core.patience.follow.view import TableView
from pyramid_core.patience.game import Game
from pyramid_core.patience.hints.advice import Hint, Judgement, hint, why_not, without_verdicts
from pyramid_core.patience.move import IllegalMoveError, Move, Place
from pyramid_core.patience.piles import PileName
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike


class Follower:
    """Each action returns what there is to tell. A refused one raises InputError and changes nothing."""

    def __init__(self, rules: RulesLike) -> None:
        self.is_waiting = False
        """The last view needs the hands to be done before it can be believed."""
        self._memory = Memory(Rules.parse(rules))
        self._before: Parts = {}  # the memory before the last action
        self._earlier: list[Parts] = []  # for each action before that, how the memory differed
        self._continuity = _Continuity()

    @staticmethod
    def from_game(game: Game | Position) -> "Follower":
        game = game if isinstance(game, Game) else Game(game)
        follower = Follower(game.rules)
        follower._memory = _memory_of(game)
        for made in range(len(game.moves)):  # so that each move can be undone
            follower._remember(follower._memory.with_record(follower._memory.record.up_to(made)))
        return follower

    def dumps(self) -> str:
        parts = saving.parts_of(self._memory)
        undo = [*self._earlier, saving.difference(parts, self._before)] if self._before else []
        return json.dumps({"format": saving.FORMAT, "now": parts, "undo": undo}, separators=(",", ":"))

    @staticmethod
    def loads(text: str) -> "Follower":
        try:
            saved = json.loads(text)
            if (version := saved["format"]) in (1, saving.FORMAT):
                parts = [saved["now"], *saved["undo"]]
                now, *undo = [saving.from_format_1(each) if version == 1 else dict(each) for each in parts]
                memory = saving.memory_of(now)
                follower = Follower(memory.rules)
                follower._memory, follower._earlier = memory, undo
                if undo:
                    follower._before = saving.patched(now, undo.pop())
                open_question(memory)
                return follower
        except saving.DAMAGE as error:
            raise InputError("This saved game is damaged, and cannot be opened.") from error
        raise InputError(f"This game was saved in format {version}, and only 1 to {saving.FORMAT} are known.")

    # Actions

    def see(self, view: TableView) -> list[GameEvent]:
        """Takes in a photo, or a look at a table on video."""
        if len(view.pyramid) != self.rules.places:
            raise InputError(
                f"The rules {self.rules} have {self.rules.places} places, not {len(view.pyramid)}."
            )
        view = self._continuity.applied_to(view, self._memory)
        outcome = seeing.see(self._memory, view)
        self._continuity.note(view, self._memory, outcome)
        self.is_waiting = outcome is None
        if outcome is None:
            return []
        is_new = (view.is_photo and outcome.memory is not self._memory) or outcome.memory.swaps != self.swaps
        is_action = is_new or any(event.kind in ("move", "catch-up", "undo") for event in outcome.events)
        return self._take(outcome, is_action=is_action and not outcome.memory.pending)

    def play(self, move: Move | str) -> list[GameEvent]:
        return self._act(lambda memory: taps.play(self._unblocked(memory), move))

    def take(self, *places: Place) -> list[GameEvent]:
        return self._act(lambda memory: taps.take(self._unblocked(memory), places))

    def correct(self, place: Place, card: CardLike | None, depth: int = 0) -> list[GameEvent]:
        """Says what lies in a place or on a pile, or `depth` cards down a column. None: nothing does."""
        told = None if card is None else parse_card(card)
        return self._act(lambda memory: taps.correct(memory, place, told, depth), looks_again=True)

    def count_stock(self, size: int) -> list[GameEvent]:
        return self._act(lambda memory: taps.count_stock(memory, size), looks_again=True)

    def set_pass(self, number: int) -> list[GameEvent]:
        return self._act(lambda memory: taps.set_pass(memory, number), looks_again=True)

    def change_rules(self, rules: RulesLike) -> list[GameEvent]:
        return self._act(lambda memory: taps.under_other_rules(memory, Rules.parse(rules)), looks_again=True)

    def allow_another_pass(self) -> list[GameEvent]:
        return self._act(lambda memory: taps.with_another_pass(self._unblocked(memory)))

    def plan_swaps(self) -> None:
        """Works out the `swaps` that make a new deal fair (P16). A look, or `swap`, confirms each."""
        if (deal := self._new_deal) is None:
            raise InputError("Cards can be swapped only in a new deal, before the first move (P16).")
        if not (swaps := winning_swaps(deal)):
            raise InputError("No swap of the cards that are known would help this deal.")
        self._take(Outcome(replace(self._memory, swaps=tuple(swaps))), is_action=True)

    def swap(self) -> list[GameEvent]:
        """Says that the first of `swaps` has been made."""
        if not self.swaps:
            raise InputError("There is no swap to make.")
        return self._act(lambda memory: memory.swapping(memory.swaps[0]))

    def drop_swaps(self) -> None:
        self._take(Outcome(replace(self._memory, swaps=())), is_action=bool(self.swaps))

    def carry_on(self) -> list[GameEvent]:
        """Answers the open question by taking the table as it lies."""
        if (pending := self._memory.pending) and pending.question.kind == "cleared":
            return self.clear(every_card=pending.view.stock_is_gone)
        return self._act(seeing.carry_on)

    def clear(self, *, every_card: bool) -> list[GameEvent]:
        """Says that the pyramid has gone in play, with or without every other card."""
        pending = self._memory.pending
        shown = pending.view if pending and pending.question.kind == "cleared" else None
        if shown and not every_card and any(seen.cards for pile in shown.piles.values() for seen in pile):
            return self._act(seeing.carry_on)
        return self._act(lambda memory: taps.clear(memory, every_card=every_card))

    def excuse(self) -> list[GameEvent]:
        """Answers that what looked like a foul was played with cards that the camera did not see."""
        return self._act(seeing.excuse)

    def undo(self) -> list[GameEvent]:
        """Takes back the last action, or withdraws the look that is in question."""
        if self._memory.pending:
            self._memory = replace(self._memory, pending=None)
            return [GameEvent("undo", "That look is set aside.")]
        if not self._before:
            raise IllegalMoveError("there is nothing to take back")
        try:
            self._memory = saving.memory_of(self._before)
        except saving.DAMAGE as error:
            raise InputError("The earlier part of this saved game is damaged.") from error
        self._before = saving.patched(self._before, self._earlier.pop()) if self._earlier else {}
        self._continuity.note_a_tap(self.rules, settles=False)
        return [GameEvent("undo", "Taken back.")]

    # What is known

    @property
    def rules(self) -> Rules:
        return self._memory.rules

    @property
    def position(self) -> Position | None:
        """Only what is certain. After a foul it may be no position that fair play could reach."""
        return certain_position(self._memory) if self._memory.game else None

    @property
    def dealt(self) -> set[Card]:
        """The cards known to have been dealt to the pyramid or the reserve, whether or not they have gone."""
        cards = spots.dealt_cards(self._memory.record.start).values() if self._memory.game else ()
        return {card for card in map(certain, cards) if card}

    @property
    def doubts(self) -> dict[Shown, list[Card]]:
        """Each face-up card whose rank is not certain, with its readings, likeliest first."""
        return doubts(self._memory) if self._memory.game else {}

    @property
    def stock_range(self) -> tuple[int, int]:
        """The fewest and the most cards that the stock can hold."""
        return stock_range(self._memory) if self._memory.game else (0, self.rules.stock_size)

    @property
    def question(self) -> Question | None:
        """The one whose answer would settle most."""
        return open_question(self._memory)

    @property
    def is_dealing(self) -> bool:
        return self._memory.is_dealing

    @property
    def deals(self) -> int:
        """Goes up whenever the cards become those of another game."""
        return self._memory.deals

    @property
    def has_moves(self) -> bool:
        return self._memory.game is not None and self._memory.record.has_moves

    @property
    def can_undo(self) -> bool:
        return bool(self._before or self._memory.pending)

    @property
    def actions(self) -> int:
        """How many can be undone."""
        return len(self._earlier) + bool(self._before)

    @property
    def swaps(self) -> tuple[Swap, ...]:
        return self._memory.swaps

    @property
    def is_helped(self) -> bool:
        """Whether cards were swapped, or a pass was added."""
        return self._memory.is_helped

    @property
    def deal_quality(self) -> DealQuality | None:
        """How good the deal is, until the first move."""
        return None if (deal := self._new_deal) is None else _judged(deal)

    @property
    def _new_deal(self) -> Position | None:
        memory = self._memory
        if memory.game is None or memory.is_dealing or memory.pending or self.has_moves:
            return None
        position = without_doubts(memory.position)
        return position if position.deck else None

    @property
    def is_whole(self) -> bool:
        """Whether every move is known, and fair."""
        entries = self._memory.game.entries if self._memory.game else ()
        return not any(isinstance(e, Gap) or (isinstance(e, TableMove) and e.foul) for e in entries)

    @property
    def story(self) -> list[GameEvent]:
        if (position := self.position) is None or self.is_dealing:
            return []
        record = self._memory.record
        return [
            events.opened(record.start),
            *events.told(record),
            *[events.ended(position)] * position.is_over,
        ]

    def pile_names(self, view: TableView) -> dict[PileName, PileName]:
        """The game's names for the reserve piles of a view, which the reader may have numbered otherwise."""
        return seeing.reserve_names(view, self._memory.record.start) if self._memory.game else {}

    def game(self) -> Game | None:
        """The moves since the last gap or foul; None while the table is no legal position."""
        return _game_of(self._memory.record) if self._memory.game else None

    def hint(self) -> Hint | None:
        return advise(self._memory).hint

    def why_not(self, move: Move | str) -> Judgement:
        return judge(self._memory, move)

    def why_no_hint(self) -> str | None:
        return advise(self._memory).why_none

    def _act(self, action: Callable[[Memory], Outcome], *, looks_again: bool = False) -> list[GameEvent]:
        outcome = action(self._memory)
        if looks_again and (pending := outcome.memory.pending):  # the answer may explain the look in question
            outcome = outcome.then(seeing.see(outcome.memory, pending.view) or Outcome(outcome.memory))
        self._continuity.note_a_tap(
            self.rules, settles=bool(self._memory.pending and not outcome.memory.pending)
        )
        return self._take(outcome, is_action=bool(outcome.events))

    def _take(self, outcome: Outcome, *, is_action: bool) -> list[GameEvent]:
        before, was = self._memory, self.position
        if outcome.memory.deals != before.deals:
            self._before, self._earlier, was = {}, [], None
        elif is_action:
            self._remember(replace(before, pending=before.pending if outcome.memory.pending else None))
        self._memory, told = outcome.memory, list(outcome.events)
        if self.swaps and (self.has_moves or self.rules != before.rules):
            self._memory = replace(self._memory, swaps=())
        if (now := self.position) and now.is_over and not (was and was.is_over) and not self.is_dealing:
            told.append(events.ended(now))
        return told

    def _remember(self, memory: Memory) -> None:
        parts = saving.parts_of(memory)
        if self._before:
            self._earlier.append(saving.difference(parts, self._before))
        self._before = parts

    @staticmethod
    def _unblocked(memory: Memory) -> Memory:
        if memory.pending:
            raise InputError(f"First answer this: {memory.pending.question.text}")
        return memory


class _Continuity:
    """A camera compares each view with its last. This makes up for those that were not taken in."""

    def __init__(self) -> None:
        self._is_in_a_gap = False
        self._stale: set[PileName] = set()  # piles that the camera compares with such a view
        self._passed_over: int | None = None  # a rank that came up on the waste in one

    def applied_to(self, view: TableView, memory: Memory) -> TableView:
        self._is_in_a_gap |= view.is_photo or not view.continuous
        if self._passed_over and (top := view.top("waste")) and top.changed:
            self._is_in_a_gap |= top.rank not in (self._passed_over, certain_rank(memory.position.waste_top))
        return replace(view, continuous=not self._is_in_a_gap).uncompared(tuple(self._stale))

    def note(self, view: TableView, before: Memory, outcome: Outcome | None) -> None:
        tops = {name: view.top(name) for name in spots.wastes(before.rules)}
        is_asked = bool(outcome and outcome.memory.pending)
        if outcome and not is_asked:
            self._passed_over = None
        elif before.game and (top := tops.get("waste")) and top.changed:
            # While a known waste is awaited, the search can still tell what lay on it.
            is_lost = is_asked or seeing.hides_its_second(before.position, "waste")
            self._passed_over = top.rank if is_lost else self._passed_over
        if outcome and not is_asked and outcome.memory is not before:
            self._stale &= {name for name, top in tops.items() if top and top.hidden}
            self._is_in_a_gap = False
        else:
            self._stale |= {
                name for name, top in tops.items() if not (top and (top.hidden or top.changed is False))
            }
            self._is_in_a_gap |= is_asked and not any(view.pyramid)  # Something may be in the way.

    def note_a_tap(self, rules: Rules, *, settles: bool) -> None:
        """It `settles` the view that was in question, or else only changes the game."""
        self._stale = set(spots.wastes(rules))
        if settles:
            self._is_in_a_gap, self._passed_over = False, None


# The hint, which gives no verdict while it rests on doubt


class Advice(NamedTuple):
    hint: Hint | None = None
    why_none: str | None = None


_judged = lru_cache(maxsize=8)(judge_deal)


def advise(memory: Memory) -> Advice:
    if (
        memory.game is None
        or memory.is_dealing
        or memory.pending
        or memory.swaps
        or certain_position(memory).is_over
    ):
        return Advice()
    position = likeliest(memory)
    if position.asks is not None:
        return Advice(why_none="A card in play is not known. Say what it is, or show it more clearly.")
    best, why_none = _advice(position, _has_guesses(memory, position))
    needs_a_fresh_pair = best and best.move and "under" in best.move.places and not memory.rules.waste_pairing
    if best and needs_a_fresh_pair and memory.record.is_after_a_gap:
        best, proviso = (
            without_verdicts(position, best),
            " That is fair only if your last move was the draw (P6).",
        )
        best = replace(best, reason=best.reason + proviso, why=best.why + proviso)
    return Advice(best, why_none)


def judge(memory: Memory, move: Move | str) -> Judgement:
    if advise(memory).hint is None:
        raise InputError("There is no hint to compare that move with.")
    if _has_guesses(memory, position := likeliest(memory)):
        raise InputError(
            "A card is in doubt, so the moves cannot be compared. Say what it is, and ask again."
        )
    return why_not(position, move)


def _has_guesses(memory: Memory, likeliest: Position) -> bool:
    certain = without_doubts(memory.position)
    return likeliest.cards_in_play().count(None) < certain.cards_in_play().count(None)


@lru_cache(maxsize=16)
def _advice(position: Position, has_guesses: bool) -> Advice:
    try:
        position.check()
    except InputError:
        return Advice(
            why_none="Fair play could not leave the cards like this, so there are no hints until it could."
        )
    best = hint(position)
    if not has_guesses:
        return Advice(best)
    if best.move is None or best.over:
        return Advice(why_none="No move seems to be left, but a card is in doubt. Say what it is.")
    return Advice(without_verdicts(position, best))


# To and from a plain `Game`, which has no gaps, fouls or doubt


def _memory_of(game: Game) -> Memory:
    serials = count()

    def numbered(card: Card) -> CardReading:
        return CardReading.of(card, next(serials), Trust.SURE)

    record = Record.starting_at(spots.with_each_card(game.start, numbered))
    for move in game.moves:
        cards = (
            removal_at(record.position, *move.places).cards
            if move.kind == "remove"
            else map(numbered, move.cards)
        )
        record = record.extended([TableMove(replace(move, cards=tuple(cards)))])
    return Memory(game.rules, record, Evidence(next_serial=next(serials)), deals=1)


def _game_of(record: Record) -> Game | None:
    game = None
    for at, entry in enumerate(record.entries):
        before, after = (plainly(standing.position) for standing in record.standings[at : at + 2])
        if isinstance(entry, StockCount) and before == after:
            continue
        try:
            if not isinstance(entry, TableMove) or entry.foul:
                raise InputError("not a move")
            game = game or Game(before)
            move = entry.move
            game.play(
                before.move_at(*move.places)
                if move.kind == "remove"
                else replace(move, cards=tuple(map(plain, move.cards)))
            )
        except InputError:
            game = None
    with suppress(InputError):
        return game or Game(plainly(record.position))
    return None
