"""Follows one table through taps, photos and video, and deal after deal."""

import json
from collections.abc import Callable
from dataclasses import replace

from pyramid_core.cards import Card, CardLike, parse_card
from pyramid_core.errors import InputError
from pyramid_core.patience.follow import advice
from pyramid_core.patience.follow.actions import corrections, games, looking, taps
from pyramid_core.patience.follow.history import opening
from pyramid_core.patience.follow.history.record import Gap, Step
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.view import View
from pyramid_core.patience.follow.state import events, facts, saving
from pyramid_core.patience.follow.state.events import Event
from pyramid_core.patience.follow.state.facts import Shown
from pyramid_core.patience.follow.state.memory import Memory, Outcome
from pyramid_core.patience.follow.state.questions import Question
from pyramid_core.patience.follow.state.saving import Parts
from pyramid_core.patience.game import Game
from pyramid_core.patience.hints.advice import Hint, Judgement
from pyramid_core.patience.move import IllegalMoveError, Move, Place
from pyramid_core.patience.piles import PileName
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike

FORMAT = 1


class Follower:
    """Each action returns what there is to tell. A refused one raises InputError and changes nothing."""

    def __init__(self, rules: RulesLike) -> None:
        self.is_waiting = False
        """The last view needs the hands to be done before it can be believed."""
        self._memory = Memory(Rules.parse(rules))
        self._before: Parts = {}  # the memory before the last action
        self._earlier: list[Parts] = []  # for each action before that, how the memory differed
        self._is_in_a_gap = False
        self._stale: set[PileName] = set()  # piles that the camera compares with a look that was not taken in

    @staticmethod
    def from_game(game: Game | Position) -> "Follower":
        game = game if isinstance(game, Game) else Game(game)
        follower = Follower(game.rules)
        follower._memory = games.memory_of(game)
        for count in range(len(game.moves)):  # so that each move can be undone
            follower._remember(follower._memory.with_record(follower._memory.record.up_to(count)))
        return follower

    def dumps(self) -> str:
        parts = saving.parts_of(self._memory)
        undo = [*self._earlier, saving.difference(parts, self._before)] if self._before else []
        return json.dumps(
            {"format": FORMAT, "now": parts, "undo": undo}, separators=(",", ":"), sort_keys=True
        )

    @staticmethod
    def loads(text: str) -> "Follower":
        try:
            saved = json.loads(text)
            if (version := saved["format"]) == FORMAT:
                memory = saving.memory_of(saved["now"])
                follower = Follower(memory.rules)
                follower._memory, follower._earlier = memory, list(map(dict, saved["undo"]))
                if follower._earlier:
                    follower._before = saving.patched(saved["now"], follower._earlier.pop())
                facts.question(memory)
                return follower
        except saving.DAMAGE as error:
            raise InputError("This saved game is damaged, and cannot be opened.") from error
        raise InputError(f"This game was saved in format {version}, and this version reads only {FORMAT}.")

    # Actions

    def see(self, view: View) -> list[Event]:
        """Takes in a photo, or a look at a table on video."""
        if len(view.pyramid) != self.rules.places:
            raise InputError(
                f"The rules {self.rules} have {self.rules.places} places, not {len(view.pyramid)}."
            )
        wastes = spots.wastes(self.rules)
        self._is_in_a_gap |= view.is_photo or not view.continuous
        view = replace(view, continuous=not self._is_in_a_gap).uncompared(tuple(self._stale))
        outcome = looking.see(self._memory, view)
        self.is_waiting = outcome is None
        if outcome is None or outcome.memory.pending or outcome.memory is self._memory:
            self._stale |= {
                at for at in wastes if not ((top := view.top(at)) and (top.hidden or top.changed is False))
            }
        else:
            self._stale &= {name for name, top in view.tops(wastes) if top.hidden}
            self._is_in_a_gap = False
        if outcome is None:
            return []
        is_new = view.is_photo and outcome.memory is not self._memory
        is_action = is_new or any(event.kind in ("move", "catch-up", "undo") for event in outcome.events)
        return self._take(outcome, is_action=is_action and not outcome.memory.pending)

    def play(self, move: Move | str) -> list[Event]:
        return self._act(lambda memory: taps.play(self._unblocked(memory), move))

    def take(self, *places: Place) -> list[Event]:
        return self._act(lambda memory: taps.take(self._unblocked(memory), places))

    def correct(self, place: Place, card: CardLike | None, depth: int = 0) -> list[Event]:
        """Says what lies in a place or on a pile, or `depth` cards down a column. None: nothing does."""
        told = None if card is None else parse_card(card)
        return self._act(lambda memory: corrections.correct(memory, place, told, depth), looks_again=True)

    def count_stock(self, size: int) -> list[Event]:
        return self._act(lambda memory: taps.count_stock(memory, size), looks_again=True)

    def set_pass(self, number: int) -> list[Event]:
        return self._act(lambda memory: taps.set_pass(memory, number), looks_again=True)

    def change_rules(self, rules: RulesLike) -> list[Event]:
        return self._act(lambda memory: games.under_other_rules(memory, Rules.parse(rules)), looks_again=True)

    def carry_on(self) -> list[Event]:
        """Answers the open question by taking the table as it lies."""
        return self._act(looking.carry_on)

    def excuse(self) -> list[Event]:
        """Answers that what looked like a foul was played with cards that the camera did not see."""
        return self._act(looking.excuse)

    def undo(self) -> list[Event]:
        """Takes back the last action, or withdraws the look that is in question."""
        if self._memory.pending:
            self._memory = replace(self._memory, pending=None)
            return [Event("undo", "That look is set aside.")]
        if not self._before:
            raise IllegalMoveError("there is nothing to take back")
        try:
            self._memory = saving.memory_of(self._before)
        except saving.DAMAGE as error:
            raise InputError("The earlier part of this saved game is damaged.") from error
        self._before = saving.patched(self._before, self._earlier.pop()) if self._earlier else {}
        self._stale = set(spots.wastes(self.rules))
        return [Event("undo", "Taken back.")]

    # What is known

    @property
    def rules(self) -> Rules:
        return self._memory.rules

    @property
    def position(self) -> Position | None:
        """Only what is certain. After a foul it may be no position that fair play could reach."""
        return facts.facts(self._memory) if self._memory.game else None

    @property
    def doubts(self) -> dict[Shown, list[Card]]:
        """Each face-up card whose rank is not certain, with its readings, likeliest first."""
        return facts.doubts(self._memory) if self._memory.game else {}

    @property
    def stock_range(self) -> tuple[int, int]:
        """The fewest and the most cards that the stock can hold."""
        return facts.stock_range(self._memory) if self._memory.game else (0, self.rules.stock_size)

    @property
    def question(self) -> Question | None:
        """The one whose answer would settle most."""
        return facts.question(self._memory)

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
    def is_whole(self) -> bool:
        """Whether every move is known, and fair."""
        entries = self._memory.game.entries if self._memory.game else ()
        return not any(isinstance(e, Gap) or (isinstance(e, Step) and e.foul) for e in entries)

    @property
    def story(self) -> list[Event]:
        if (position := self.position) is None or self.is_dealing:
            return []
        record = self._memory.record
        return [
            events.opened(record.start),
            *events.told(record),
            *[events.ended(position)] * position.is_over,
        ]

    def pile_names(self, view: View) -> dict[PileName, PileName]:
        """The game's names for the reserve piles of a view, which the reader may have numbered otherwise."""
        return opening.reserve_names(view, self._memory.record.start) if self._memory.game else {}

    def game(self) -> Game | None:
        """The moves since the last gap or foul; None while the table is no legal position."""
        return games.game_of(self._memory.record) if self._memory.game else None

    def hint(self) -> Hint | None:
        return advice.advise(self._memory).hint

    def why_not(self, move: Move | str) -> Judgement:
        return advice.judge(self._memory, move)

    def why_no_hint(self) -> str | None:
        return advice.advise(self._memory).why_none

    def _act(self, action: Callable[[Memory], Outcome], *, looks_again: bool = False) -> list[Event]:
        outcome = action(self._memory)
        if looks_again and (pending := outcome.memory.pending):  # the answer may explain the look in question
            outcome = outcome.then(looking.see(outcome.memory, pending.view) or Outcome(outcome.memory))
        if self._memory.pending and not outcome.memory.pending:
            self._is_in_a_gap = False
        self._stale = set(spots.wastes(self.rules))
        return self._take(outcome, is_action=bool(outcome.events))

    def _take(self, outcome: Outcome, *, is_action: bool) -> list[Event]:
        before, was = self._memory, self.position
        if outcome.memory.deals != before.deals:
            self._before, self._earlier, was = {}, [], None
        elif is_action:
            self._remember(replace(before, pending=before.pending if outcome.memory.pending else None))
        self._memory, told = outcome.memory, list(outcome.events)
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
