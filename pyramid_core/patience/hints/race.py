"""Shares a budget of playouts among the moves, dropping each once it is clearly behind.

All moves are played out against the same shuffles, so only the games in which they differ count towards
telling them apart.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import sqrt

from pyramid_core.patience.hints._hints import MoveEvaluator

ROUNDS = 10
FEWEST_ROUNDS = 2
"""Even a move that has no rival is played out this long, to learn its prospects."""
CONFIDENCE = 2.0
"""A move is dropped when it is this many standard errors behind."""
TOLERANCE = 0.005
"""Moves whose points differ by less than this share of the leader's are not worth telling apart."""
NEXT_TO_NOTHING = 0.01
"""A turn must gain more than this over a pair: a share of the wins (or of the losses, if they are fewer), or
so many cards of the score."""
PRIOR_GAMES = 2.0
"""A rating of 1 from the policy counts as much as this many games that went better."""
ENOUGH_POINTS = 60
"""Two moves that never came out differently are taken to be equal once they have this many points each."""
MOST_GAMES = 2000
"""In one round."""


class Playouts:
    """The running totals of some moves' playouts."""

    def __init__(self, evaluator: MoveEvaluator) -> None:
        self._evaluator = evaluator
        self.games, self.totals = Counter[int](), Counter[int]()
        self.leads = Counter[tuple[int, int]]()
        """The first move's points less the second's, over the games that both played."""
        self.squared_leads = Counter[tuple[int, int]]()

    def play(self, moves: Sequence[int], work: int, most: int = MOST_GAMES, **limits: int) -> None:
        games, totals, squares = self._evaluator.sample(moves, work, most, **limits)
        for move, total, row in zip(moves, totals, squares, strict=True):
            self.games[move] += games
            self.totals[move] += total
            for other, other_total, square in zip(moves, totals, row, strict=True):
                self.leads[move, other] += total - other_total
                self.squared_leads[move, other] += square

    def error(self, move: int, other: int) -> float:
        """The standard error of a lead if the two are really equal, and never less than one game."""
        return sqrt(self.squared_leads[move, other] + 1)


def race(
    playouts: Playouts,
    moves: Sequence[int],
    priors: Mapping[int, float],
    pairs: Collection[int],
    work: int,
    *,
    may_cycle: bool,
) -> int:
    """Plays out all `moves`, and chooses among those with `priors`.

    Nobody likes to leave a pair lying, so one of `pairs` is chosen over a turn that gains next to nothing.
    If turns `may_cycle`, the turn has to be clearly better, or the hints might go round for ever.
    """
    running, leader, totals = list(moves), next(iter(priors)), playouts.totals

    def standing(move: int) -> float:
        return totals[move] + PRIOR_GAMES * priors[move]

    def may_catch_up(move: int) -> bool:
        lead = standing(leader) - standing(move) + TOLERANCE * abs(totals[leader])
        return lead < CONFIDENCE * playouts.error(leader, move)

    def may_stand_in(pair: int, turn: int, errors: float = 1) -> bool:
        """Whether the turn gains next to nothing over the pair, give or take so many standard errors."""
        if pair not in pairs or turn in pairs:
            return False
        points, games = totals[turn], playouts.games[turn]
        allowed = NEXT_TO_NOTHING * (games if points < 0 else min(points, games - points))
        allowed += (errors + CONFIDENCE * may_cycle) * playouts.error(turn, pair)
        return playouts.leads[turn, pair] <= allowed

    def is_open(move: int) -> bool:
        if may_stand_in(move, leader):
            return bool(playouts.squared_leads[leader, move]) or abs(totals[leader]) < ENOUGH_POINTS
        return move != leader and move in priors and may_catch_up(move)

    for number in range(1, ROUNDS + 1):
        playouts.play(running, work // ROUNDS)
        leader = max((move for move in priors if move in running), key=standing)
        rivals = [move for move in running if is_open(move)]
        kept = (leader, *rivals)
        running = [move for move in running if any(move == each or may_stand_in(move, each) for each in kept)]
        if number >= FEWEST_ROUNDS and not rivals:
            break
    stand_ins = [move for move in running if may_stand_in(move, leader, errors=0)]
    return max(stand_ins, key=totals.__getitem__, default=leader)
