"""The hint: ranks the legal moves on what the player has seen, and explains the best."""

from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from numbers import Integral

from pyramid_core.errors import InputError, quoted
from pyramid_core.patience.game import Game, position_of
from pyramid_core.patience.hints import wording
from pyramid_core.patience.hints.chance import EDGES, calibrated
from pyramid_core.patience.hints.losses import plain_loss, searched_loss
from pyramid_core.patience.hints.ranking import Ranking, rank
from pyramid_core.patience.hints.worlds import is_estimate, worlds_for
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.solver._batch import LARGEST_PILE

MOST_EFFORT = 100


@dataclass(frozen=True, slots=True)
class Option:
    """A legal move, and what comes of playing it and then following the hints."""

    move: Move
    chance: float | None = None
    """Of winning. None where it has not been calibrated, and when playing for the score."""
    expected_score: float | None = None
    """None unless playing for the score."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Hint:
    """What to play, and why."""

    reason: str
    ranked: tuple[Option, ...] = ()
    """Every legal move, best first."""
    lost: str | None = None
    """Why the game cannot be won, if what the player has seen proves it."""
    estimate: bool = False
    """Part of the game so far is unknown, so the hint rests on what is likely."""
    exact: bool = False
    """Every way the game can go was searched, so no move is better."""

    @property
    def move(self) -> Move | None:
        """None when there is no move to make."""
        return self.ranked[0].move if self.ranked else None

    @property
    def chance(self) -> float | None:
        return self.ranked[0].chance if self.ranked else None

    @property
    def expected_score(self) -> float | None:
        return self.ranked[0].expected_score if self.ranked else None

    def to_json(self) -> dict[str, object]:
        """The hint in plain values, ready for `json.dumps`."""
        ranked = [
            {"move": str(option.move), "chance": option.chance, "expected_score": option.expected_score}
            for option in self.ranked
        ]
        best = ranked[0] if ranked else dict.fromkeys(("move", "chance", "expected_score"))
        facts = {"lost": self.lost, "estimate": self.estimate, "exact": self.exact}
        return {"move": best["move"], "reason": self.reason} | best | facts | {"ranked": ranked}

    def __str__(self) -> str:
        return f"{self.lost} Play on for the best score. {self.reason}" if self.lost else self.reason


def hint(game: Game | Position, *, seed: int = 0, effort: float = 1.0) -> Hint:
    """The best move on what the player has seen. The same position, seed and effort give the same hint.

    `effort` scales the search, which at 1 takes about a fiftieth of a second.
    """
    _check_settings(seed, effort)
    view = position_of(game).view()
    moves, estimate = view.legal_moves(), is_estimate(view)
    if not moves:
        return Hint(reason=wording.ending(view))
    if view.rules.stock_size > LARGEST_PILE:  # two packs under a small pyramid, which no preset deals
        return Hint(
            reason=wording.reason(view, moves[0]), ranked=tuple(map(Option, moves)), estimate=estimate
        )
    seed = int(seed) % 2**64
    rank_for = partial(rank, view, worlds_for(view, seed), seed=seed, effort=effort)
    lost = ranking = None
    if not view.rules.for_score:
        lost = plain_loss(view)
        ranking = None if lost else rank_for(for_score=False)
        if not (lost or ranking or estimate):
            lost = searched_loss(view)
    if ranking:
        options = _to_win(view, ranking, estimate)
    else:
        ranking = rank_for(for_score=True)
        assert ranking  # some score is always to be had
        options = [Option(move, None, view.rules.places + points) for move, points, _ in ranking.values]
    return Hint(
        reason=wording.reason(view, options[0].move),
        ranked=tuple(options),
        lost=lost and wording.sentence(lost),
        estimate=estimate,
        exact=ranking.is_exact,
    )


def _to_win(view: Position, ranking: Ranking, is_estimate: bool) -> list[Option]:
    moves, shares, guesses = zip(*ranking.values, strict=True)
    if ranking.is_exact:
        return list(map(Option, moves, shares))
    if is_estimate or view.rules not in EDGES:
        return list(map(Option, moves))
    # A smaller sample is pulled further towards evens, which must not lift a move above a better one.
    return list(map(Option, moves, accumulate(map(partial(calibrated, view), shares, guesses), min)))


def _check_settings(seed: int, effort: float) -> None:
    if not isinstance(seed, Integral):
        raise InputError(f"the seed is a whole number, not {quoted(seed)}")
    if not isinstance(effort, int | float) or not 0 < effort <= MOST_EFFORT:
        raise InputError(f"the effort is a number above 0 and up to {MOST_EFFORT}, not {quoted(effort)}")
