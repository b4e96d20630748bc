"""The review of a game: could it have been won, which move lost it, and was that a mistake?"""

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from pyramid_core.errors import InputError
from pyramid_core.patience.analysis.hindsight import in_hindsight
from pyramid_core.patience.game import Game
from pyramid_core.patience.hints import wording
from pyramid_core.patience.hints.advice import Judgement, why_not
from pyramid_core.patience.hints.losses import plain_loss
from pyramid_core.patience.move import DRAW, Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.solver.job import Job, Objective
from pyramid_core.patience.solver.solution import Solution, solvable, solve_batch
from pyramid_core.phrases import counted

Verdict: TypeAlias = Literal["won", "unwinnable", "mistake", "bad luck", "still winnable"]

NODES, MEMORY = 30_000_000, 500_000_000


class ReviewError(InputError):
    """A game that cannot be reviewed."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Review:
    """What became of a game, now that its cards are known."""

    verdict: Verdict
    summary: str
    turning_point: int | None = None
    """The index in `game.moves` of the move that lost a winnable game."""
    better: Move | None = None
    """A move that would have kept the win instead."""
    line: tuple[Move, ...] = ()
    """A win from the turning point, beginning with `better`; or from the end, if it is still winnable."""
    best_score: int | None = None
    """The most that could have been scored; None if that is not known."""

    @property
    def winnable(self) -> bool:
        """Whether the game could have been won from its start."""
        return self.verdict != "unwinnable"

    def __str__(self) -> str:
        return self.summary


def review(game: Game) -> Review:
    """Looks back over a game. Raises InputError if it cannot be judged without cards that were never seen."""
    if not isinstance(game, Game):
        raise ReviewError(f"a review needs a Game, with its moves, not {type(game).__name__}")
    perfect = game.rules.places
    if game.is_won:
        moves = sum(move.kind != "show" for move in game.moves)
        since = " from where the record begins" * (not is_new_deal(game.start))
        return Review(
            verdict="won", summary=f"You won in {counted(moves, 'move')}{since}.", best_score=perfect
        )
    positions = in_hindsight(game)
    if positions is None:
        if reason := plain_loss(game.start.view()):
            return _unwinnable(game, reason, None)
        raise ReviewError("some of the cards were never seen, so there is no telling what might have been")
    lost_at = bisect_left(positions, True, key=lambda position: not _solved(position).winnable)
    if lost_at == 0:
        best = _search(positions[0], "score")
        return _unwinnable(
            game, str(_solved(positions[0]).reason), None if best.winnable is None else best.score
        )
    if lost_at == len(positions):
        line = _solved(positions[-1]).moves
        summary = f"The game can still be won. To begin, {wording.doing(positions[-1], line[0])}."
        return Review(verdict="still winnable", summary=summary, line=line, best_score=perfect)
    played = game.moves[lost_at - 1]
    return _thrown_away(positions[lost_at - 1], DRAW if played.kind == "draw" else played, lost_at - 1)


def is_new_deal(position: Position) -> bool:
    """Whether no move has been made. If one has, a review can say nothing of the deal as a whole."""
    return position.deck is not None


def _search(position: Position, objective: Objective) -> Solution:
    return solve_batch(Job(objective, memory=MEMORY, nodes=NODES), [solvable(position)])[0]


def _solved(position: Position) -> Solution:
    solution = _search(position, "win")
    if solution.winnable is None:
        raise ReviewError("this game has too many ways to go for all of them to be searched")
    return solution


def _unwinnable(game: Game, reason: str, best_score: int | None) -> Review:
    since = " from where its record begins" * (not is_new_deal(game.start))
    summary = f"It could not have been won{since}: {reason}."
    if best_score == game.score:
        summary += f" Your score of {best_score} was the best possible."
    elif best_score is not None:
        summary += f" You scored {game.score}; with every card known, the best was {best_score}."
    return Review(verdict="unwinnable", summary=summary, best_score=best_score)


def _thrown_away(position: Position, played: Move, index: int) -> Review:
    for_the_win = replace(position, rules=replace(position.rules, for_score=False))
    judgement = why_not(for_the_win, played)
    # Taking a king only puts the real choice off, so naming it would teach nothing.
    options = sorted(judgement.hint.ranked, key=lambda option: len(option.move.cards) == 1)
    better, win = next((each, win) for each in options if (win := _solved(position.apply(each.move))))
    is_blind = not position.view().is_known
    is_mistake = not is_blind or judgement.grade in ("mistake", "loses")
    summary = (
        f"It could have been won until move {index + 1}, "
        f"when you chose to {wording.doing(position, played)}. "
        f"The way to win was to {wording.doing(position, better.move)}. "
        + (_blame(position.view(), judgement) if is_mistake else _excuse(judgement))
    )
    return Review(
        verdict="mistake" if is_mistake else "bad luck",
        summary=summary,
        turning_point=index,
        better=better.move,
        line=(better.move, *win.moves),
        best_score=position.rules.places,
    )


def _blame(view: Position, judgement: Judgement) -> str:
    if reason := plain_loss(view.apply(judgement.move)):
        return f"The cards you had seen showed it: after your move, {reason}."
    if view.is_known:
        return "You had seen every card by then, so it could have been worked out."
    return f"On what you had seen, {judgement.reason[0].lower()}{judgement.reason[1:]}"


def _excuse(judgement: Judgement) -> str:
    standing = "the best" if judgement.grade == "best" else "about as good as any"
    return f"On what you had seen, your move was {standing}: only cards that you could not see made it wrong."
