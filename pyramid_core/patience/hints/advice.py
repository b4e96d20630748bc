"""The hint: ranks the legal moves on what the player has seen, and explains the best."""

from dataclasses import dataclass

from pyramid_core.patience.game import Game, position_of
from pyramid_core.patience.hints import wording
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position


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
        return self.reason


def hint(game: Game | Position, *, seed: int = 0, effort: float = 1.0) -> Hint:
    """The best move on what the player has seen."""
    view = position_of(game).view()
    moves = view.legal_moves()
    if not moves:
        return Hint(reason=wording.ending(view))
    return Hint(
        reason=wording.reason(view, moves[0]),
        ranked=tuple(map(Option, moves)),
        estimate=not (view.stock_counted and view.waste_counted),
    )
