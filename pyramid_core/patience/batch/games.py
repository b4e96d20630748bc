"""A batch of games that are stepped together, as a learning agent wants them."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyramid_core.cards import DECK
from pyramid_core.errors import InputError
from pyramid_core.patience.batch import _games
from pyramid_core.patience.move import DRAW, REDEAL, IllegalMoveError, Move, Place
from pyramid_core.patience.piles import Pile
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.solver.arrays import checked_decks

EMPTY, HIDDEN = -1, -2


class Observation(NamedTuple):
    """What each player has seen, in card codes: -1 is no card, and -2 one that has not been turned up."""

    pyramid: NDArray[np.int8]
    """(games, places)"""
    piles: NDArray[np.int8]
    """(games, piles, depth), in the order of `rules.piles`, each with its bottom card first."""
    pass_number: NDArray[np.int32]
    fresh: NDArray[np.bool_]


class GameBatch:
    """One game for each row of `decks`, in card codes. A move is a number: an index into `actions`."""

    def __init__(self, decks: ArrayLike, rules: RulesLike = "standard") -> None:
        self.rules = rules = Rules.parse(rules)
        cards = checked_decks(decks, rules)
        slots: list[Place] = [*range(rules.places), *(rule.name for rule in rules.piles), "under"]
        self.actions: tuple[tuple[Place, ...] | Move, ...] = (
            DRAW,
            REDEAL,
            *(tuple(dict.fromkeys((low, high))) for end, high in enumerate(slots, 1) for low in slots[:end]),
        )
        """Draw, redeal, and then the places that each removal empties. They depend on the rules alone."""
        depth = max(len(rule.dealt) for rule in rules.piles)
        self._pyramid = np.empty((len(cards), rules.places), np.int8)
        self._piles = np.empty((len(cards), len(rules.piles), depth), np.int8)
        self._sizes = np.empty((len(cards), len(rules.piles)), np.int8)
        self._passes, self._fresh = np.empty(len(cards), np.int32), np.empty(len(cards), np.bool_)
        self._deal(np.arange(len(cards)), cards)

    def __len__(self) -> int:
        return len(self._pyramid)

    def __repr__(self) -> str:
        return f"<GameBatch of {len(self)} games of {self.rules}>"

    @property
    def score(self) -> NDArray[np.intp]:
        score: NDArray[np.intp] = np.count_nonzero(self._pyramid == EMPTY, axis=1)
        return score

    @property
    def is_won(self) -> NDArray[np.bool_]:
        marks = np.empty(len(self), np.bool_)
        self._compiled().mark_won(marks)
        return marks

    @property
    def is_over(self) -> NDArray[np.bool_]:
        return np.logical_not(self.legal_moves().any(axis=1))

    def exposed(self) -> NDArray[np.bool_]:
        """(games, places): the cards that have nothing lying on them (P3)."""
        marks = np.empty(self._pyramid.shape, np.bool_)
        self._compiled().mark_exposed(marks)
        return marks

    def legal_moves(self) -> NDArray[np.bool_]:
        """(games, actions): the actions that each game allows."""
        marks = np.zeros((len(self), len(self.actions)), np.bool_)
        self._compiled().mark_legal(marks)
        return marks

    def observe(self) -> Observation:
        """As `Position.view` would give it, for every game."""
        pyramid, piles = self._pyramid.copy(), self._piles.copy()
        if self.rules.face_down:
            pyramid[(pyramid != EMPTY) & ~self.exposed()] = HIDDEN
        if self.rules.stock_size:
            unseen = np.where(self._passes == 1, self._sizes[:, 0] - self.rules.face_up_stock, 0)
            piles[:, 0][np.arange(piles.shape[2]) < unseen[:, None]] = HIDDEN
        return Observation(pyramid, piles, self._passes.copy(), self._fresh.copy())

    def step(self, actions: ArrayLike) -> None:
        """Plays one action in each game, or none where it is -1. If one is illegal, nothing is played."""
        chosen = np.asarray(actions)
        if chosen.shape != (len(self),) or (chosen.size and chosen.dtype.kind not in "iu"):
            raise InputError(
                f"step takes {len(self)} whole numbers, not {chosen.dtype} of shape {chosen.shape}"
            )
        if (row := self._compiled().step(np.ascontiguousarray(chosen, np.int64))) >= 0:
            try:
                self.move(row, int(chosen[row]))
            except InputError as error:
                raise IllegalMoveError(f"row {row}: {error}") from None
            raise IllegalMoveError(f"row {row}: action {chosen[row]} is not legal")

    def reset(self, rows: ArrayLike, decks: ArrayLike) -> None:
        """Deals a new game in each of these rows, given as numbers or as a mask."""
        try:
            chosen = np.atleast_1d(np.arange(len(self))[np.asarray(rows)]) if np.size(rows) else np.arange(0)
        except IndexError as error:
            raise InputError(f"those are not rows of this batch: {error}") from None
        cards = checked_decks(decks, self.rules)
        if chosen.shape != (len(cards),):
            raise InputError(f"there are {len(cards)} decks for {chosen.size} rows")
        self._deal(chosen, cards)

    def position(self, row: int) -> Position:
        """One game with all its cards known, to print or to solve."""
        rules, codes = self.rules, [*self._pyramid[row].tolist(), *self._piles[row].ravel().tolist()]
        gone = Counter(list(range(len(DECK))) * rules.packs) - Counter(codes)
        position = Position(
            rules,
            tuple(None if code == EMPTY else DECK[code] for code in codes[: rules.places]),
            discards=tuple(DECK[code] for code in sorted(gone.elements())),
            pass_number=int(self._passes[row]),
            fresh=bool(self._fresh[row]),
            side_piles=(Pile(),) * len(rules.side_piles),
        )
        for rule, pile in zip(rules.piles, self._piles[row].tolist(), strict=True):
            position = position.with_pile(
                rule.name, Pile(tuple(DECK[code] for code in pile if code != EMPTY))
            )
        return position

    def move(self, row: int, action: int) -> Move:
        """What an action is in one game, or an error that gives the rule against it."""
        if not 0 <= action < len(self.actions):
            raise IllegalMoveError(f"the actions run from 0 to {len(self.actions) - 1}, not {action}")
        meant, position = self.actions[action], self.position(row)
        return position.resolve(meant) if isinstance(meant, Move) else position.move_at(*meant)

    def _deal(self, rows: NDArray[np.intp], cards: NDArray[np.uint8]) -> None:
        self._pyramid[rows], self._piles[rows] = cards[:, : self.rules.places], EMPTY
        for index, rule in enumerate(self.rules.piles):
            self._piles[rows, index, : len(rule.dealt)] = cards[:, list(rule.dealt)]
            self._sizes[rows, index] = len(rule.dealt)
        self._passes[rows], self._fresh[rows] = 1, False

    def _compiled(self) -> _games.Games:
        # Made for each call, so that a batch is only arrays, and copies and pickles as they do.
        return _games.Games(self.rules, self._pyramid, self._piles, self._sizes, self._passes, self._fresh)
