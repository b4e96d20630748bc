"""The hint: ranks the legal moves on what the player has seen, and explains the best or any other."""

from dataclasses import dataclass
from functools import partial
from numbers import Integral

from pyramid_core.errors import InputError, quoted
from pyramid_core.patience.game import Game, position_of
from pyramid_core.patience.hints import wording
from pyramid_core.patience.hints.book import most_tempting
from pyramid_core.patience.hints.grades import Grade, RankedMove, options_of
from pyramid_core.patience.hints.losses import is_stuck, last_partner, plain_loss, searched_loss
from pyramid_core.patience.hints.ranking import Ranking, can_look_first, rank
from pyramid_core.patience.hints.worlds import is_estimate, worlds_for
from pyramid_core.patience.move import DRAW, IllegalMoveError, Move
from pyramid_core.patience.position import Position

MOST_EFFORT = 100
MOST_DECIMALS = 8


@dataclass(frozen=True, kw_only=True, slots=True)
class Hint:
    """What to play, and why."""

    reason: str
    order: str = ""
    """What to do, such as "Take 4♥ with 9♥". Empty if there is no move worth making."""
    why: str = ""
    """The rest of `reason`, which follows the order and a colon."""
    ranked: tuple[RankedMove, ...] = ()
    """Every legal move, best first."""
    lost: str | None = None
    """Why the game cannot be won, if what the player has seen proves it."""
    estimate: bool = False
    """More is unknown than what lies face down, so the hint rests on what is likely."""
    exact: bool = False
    """Every way the game can go was searched, so no move is better."""
    over: bool = False
    """Nothing more can be removed. If passes are left, `move` is a turn that is legal but leads nowhere."""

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
        facts = {"lost": self.lost, "estimate": self.estimate, "exact": self.exact, "over": self.over}
        graded = [entry | {"grade": option.grade} for entry, option in zip(ranked, self.ranked, strict=True)]
        return {"move": best["move"], "reason": self.reason} | best | facts | {"ranked": graded}

    def __str__(self) -> str:
        return f"{self.lost} Play on for the best score. {self.reason}" if self.lost else self.reason


@dataclass(frozen=True, kw_only=True, slots=True)
class Judgement:
    """How one legal move compares with the hint."""

    move: Move
    grade: Grade
    reason: str
    chance: float | None
    expected_score: float | None
    hint: Hint

    def __str__(self) -> str:
        return self.reason


def hint(game: Game | Position, *, seed: int = 0, effort: float = 1.0) -> Hint:
    """The best move on what the player has seen. The same position, seed and effort give the same hint.

    `effort` scales the search, which at 1 takes about a fiftieth of a second.
    """
    return _advise(_view_of(game), seed, effort)[0]


def why_not(game: Game | Position, move: Move | str, *, seed: int = 0, effort: float = 1.0) -> Judgement:
    """Says how a legal move compares with the one that `hint` gives with the same settings."""
    view = _view_of(game)
    move = view.resolve(move)
    if move.kind == "show":
        raise IllegalMoveError(f"{quoted(str(move))} tells a card, and is no choice that could be judged")
    move = DRAW if move.kind == "draw" else move
    advice, ranking = _advise(view, seed, effort, focus=move)
    best, option = advice.ranked[0], next(option for option in advice.ranked if option.move == move)
    if ranking is None or option is best:
        reason = advice.reason if advice.over else f"That is the hint. {advice.reason}"
    else:
        reason = wording.sentence(f"{wording.the_doing(view, move)} {contrast(view, ranking, best, option)}")
        reason += f" The hint is to {wording.doing(view, best.move)}."
    reason += " This is an estimate, since part of the game was not seen." * (
        advice.estimate and option.grade != "loses"
    )
    return Judgement(
        move=move,
        grade=option.grade,
        reason=reason,
        chance=option.chance,
        expected_score=option.expected_score,
        hint=advice,
    )


def without_verdicts(position: Position, advice: Hint) -> Hint:
    """The same move, for a position in which some card is only a guess: with no figure, grade or proof."""
    ranked = [
        RankedMove(option.move, grade="close" if at else "best") for at, option in enumerate(advice.ranked)
    ]
    view, move = position.view(), advice.ranked[0].move
    if move.cards:
        why = "they make 13" if len(move.cards) == 2 else "a king goes alone"
    else:
        why = (
            "that looks better than taking a pair" if view.legal_moves()[0].cards else "no pair seems to show"
        )
    order = wording.order(view, move)
    return Hint(reason=f"{order}: {why}.", order=order, why=f"{why}.", ranked=tuple(ranked), estimate=True)


def _view_of(game: Game | Position) -> Position:
    """With unlimited passes a game can end before its stock has been seen (P8). Then nothing is secret."""
    position = position_of(game)
    return position if position.is_over else position.view()


def _advise(
    view: Position, seed: int, effort: float, focus: Move | None = None
) -> tuple[Hint, Ranking | None]:
    _check_settings(seed, effort)
    moves = view.legal_moves()
    if not moves:
        return Hint(reason=wording.ending(view), over=view.is_over, estimate=not view.is_over), None
    if is_stuck(view):
        turn = RankedMove(moves[0], None, view.score)
        return Hint(reason=wording.ending(view), ranked=(turn,), exact=True, over=True), None
    seed, estimate = int(seed) % 2**64, is_estimate(view)
    rank_for = partial(rank, view, worlds_for(view, seed), seed=seed, effort=effort, focus=focus)
    lost = ranking = None
    if not view.rules.for_score:
        lost = plain_loss(view)
        ranking = None if lost else rank_for(for_score=False)
        if not (lost or ranking or estimate):
            lost = searched_loss(view)
    ranking = ranking or rank_for(for_score=True)
    assert ranking  # some score is always to be had
    options = options_of(view, ranking, estimate)
    order, why = wording.order(view, options[0].move), _why(view, ranking, options)
    advice = Hint(
        reason=f"{order}: {why}",
        order=order,
        why=why,
        ranked=tuple(options),
        lost=lost and wording.sentence(lost),
        estimate=estimate,
        exact=ranking.is_exact,
    )
    return advice, ranking


def _why(view: Position, ranking: Ranking, options: list[RankedMove]) -> str:
    """What the move gains, and how the removal that is most tempting instead compares with it."""
    best, others = options[0], {option.move: option for option in options[1:] if option.move.cards}
    tempting = None
    if best.move.cards:  # another removal is worth a word only if something is known of it
        others = {move: option for move, option in others.items() if option.grade != "close"}
    if others and len(best.move.cards) != 1:  # nothing is as tempting as a king
        move = most_tempting(view, [move for move in view.legal_moves() if move in others])
        tempting = f"{wording.the_doing(view, move)} {contrast(view, ranking, best, others[move])}"
    if best.move.cards:
        why, more = wording.gains(view, best.move), tempting and wording.sentence(tempting)
    else:
        why = tempting or wording.why_turn(view, best.move)
        more = wording.after_drawing(view) if best.move.kind == "draw" else None
    return f"{why}." + (f" {more}" if more else "")


def _check_settings(seed: int, effort: float) -> None:
    if not isinstance(seed, Integral):
        raise InputError(f"the seed is a whole number, not {quoted(seed)}")
    if not isinstance(effort, int | float) or not 0 < effort <= MOST_EFFORT:
        raise InputError(f"the effort is a number above 0 and up to {MOST_EFFORT}, not {quoted(effort)}")


def contrast(view: Position, ranking: Ranking, best: RankedMove, other: RankedMove) -> str:
    """What follows "Taking 6♦ with 7♦", such as "loses, since the 7♦ is the last partner…"."""
    if other.grade == "loses":
        return f"loses, since {_why_it_loses(view, other)}"
    if other.grade == "same":
        return "makes no difference"
    value = next(value for value in ranking.values if value.move == other.move)
    if other.grade == "close":
        if not best.move.cards and can_look_first(view):
            return "can wait, since it costs nothing to see the whole stock first"
        if value.gap <= 0:
            return "did just as well in trial games"
        if value.can_wait and value.points and not best.move.cards:
            return "can wait, and waiting did better in trial games"
        return "did worse in trial games, though not clearly"
    about = "" if ranking.is_exact else "about "
    if ranking.for_score:
        return f"scores {about}{_figure(value.gap)} less on average"
    if not value.points:
        return "won none of its trial games"
    if best.chance and other.chance:
        if other.grade == "worse" or _figure(100 * other.chance) == _figure(100 * best.chance):
            return "wins a little less often"
        return (
            f"wins {about}{_figure(100 * other.chance)}% of the time, against {_figure(100 * best.chance)}%"
        )
    if other.grade == "worse":
        return "won slightly fewer trial games"
    return f"won about {_figure(100 * value.gap / (value.points + value.gap))}% fewer trial games"


def _why_it_loses(view: Position, option: RankedMove) -> str:
    if found := last_partner(view, option.move):
        spent, needy = found
        return f"the {spent.pretty} is the last partner that can reach {wording.card_in_pyramid(view, needy)}"
    after = view.apply(option.move)
    return f"then {plain_loss(after) or searched_loss(view)}"


def _figure(number: float) -> str:
    """With enough decimals to show one that is small, and never rounded to nothing or up to 100."""
    decimals = int(number < 10)
    while decimals < MOST_DECIMALS and round(number, decimals) in {0, 100} - {number}:
        decimals += 1
    return f"{number:.{decimals}f}"
