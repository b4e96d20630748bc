"""Goes through a game as a coach would: the prospects move by move, and a grade for each real choice."""

from collections.abc import Iterator
from dataclasses import dataclass

from pyramid_core.errors import InputError
from pyramid_core.patience.analysis.hindsight import in_hindsight
from pyramid_core.patience.game import Game
from pyramid_core.patience.hints.advice import Hint, Judgement, hint, why_not
from pyramid_core.patience.move import DRAW, Move
from pyramid_core.patience.position import Position


@dataclass(frozen=True, kw_only=True, slots=True)
class Moment:
    """One position of a game, judged on what could be seen then."""

    chance: float | None
    """Of winning by following the hints from here. None where no chance is known, as for `Hint.chance`."""
    expected_score: float | None
    choice: Judgement | None = None
    """Of the move that was played; None if there was no real choice."""


def coach(game: Game, *, seed: int = 0, effort: float = 1.0) -> tuple[Moment, ...]:
    """A Moment for each of `game.positions`. Unlike `review`, it needs no card that was never seen."""
    return tuple(moments(game, seed=seed, effort=effort))


def moments(game: Game, *, seed: int = 0, effort: float = 1.0) -> Iterator[Moment]:
    """Those of `coach`, each worked out only when it is asked for."""
    if not isinstance(game, Game):
        raise InputError(f"a coach needs a Game, with its moves, not {type(game).__name__}")
    positions = in_hindsight(game) or game.positions
    return (
        _moment(position, move, seed, effort)
        for position, move in zip(positions, (*game.moves, None), strict=True)
    )


def _moment(position: Position, played: Move | None, seed: int, effort: float) -> Moment:
    played = DRAW if played and played.kind == "draw" else played
    if played and played in position.view().legal_moves():
        judgement = why_not(position, played, seed=seed, effort=effort)
        advice, choice = judgement.hint, judgement if _was_real_choice(judgement) else None
    else:
        advice, choice = hint(position, seed=seed, effort=effort), None
    score = position.score if advice.over else advice.expected_score
    return Moment(chance=_chance(position, advice), expected_score=score, choice=choice)


def _chance(position: Position, advice: Hint) -> float | None:
    return float(position.is_won) if advice.over or advice.lost else advice.chance


def _was_real_choice(judgement: Judgement) -> bool:
    """Taking a king that could not be wrong is none, nor is choosing among moves that come to the same."""
    advice = judgement.hint
    if len(judgement.move.cards) == 1 and judgement.grade in ("best", "same"):
        return False
    return any(option.grade != "same" for option in advice.ranked[1:])
