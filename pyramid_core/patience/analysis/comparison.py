"""Plays strategies over the same numbered deals, and measures the differences between them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from math import inf, sqrt
from statistics import fmean, stdev
from typing import NamedTuple, TypeAlias

from pyramid_core.errors import InputError, quoted
from pyramid_core.patience.hints.advice import hint
from pyramid_core.patience.hints.book import book_play
from pyramid_core.patience.move import IllegalMoveError, Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.solver.job import in_order, whole_number, worker_count
from pyramid_core.patience.solver.numbered import LAST_DEAL, numbered_deal
from pyramid_core.patience.solver.solving import GameLike, known_position
from pyramid_core.patience.solver.surveys import Z_95, wilson

Strategy: TypeAlias = Callable[[Position], Move | str | None]
"""Chooses among a view's legal moves, of which there are at least two. None gives the game up."""
Progress: TypeAlias = Callable[[int], object]

MOST_IDLE_PASSES = 30
"""With unlimited passes, a strategy that goes round so often without a removal has given up."""


def follow_hints(view: Position) -> Move | None:
    return hint(view).move


BUILT_IN: dict[str, Strategy] = {"book": book_play, "hints": follow_hints}


class Estimate(NamedTuple):
    """A measured figure, and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True, slots=True)
class Comparison:
    """How some strategies did on the same deals. `won` and `scores` give each one's results, deal by deal."""

    rules: Rules
    deals: Sequence[int | Position]
    """Each by its number, unless it was given as cards."""
    won: dict[str, tuple[bool, ...]] = field(repr=False)
    scores: dict[str, tuple[int, ...]] = field(repr=False)

    def rate(self, name: str) -> Estimate:
        """The share of deals that a strategy won, with Wilson's interval."""
        wins, deals = sum(self.won[self._known(name)]), len(self.deals)
        return Estimate(wins / deals, wilson(wins, deals, -Z_95), wilson(wins, deals, Z_95))

    def lead(self, name: str, other: str) -> Estimate:
        """One rate less another. The interval is paired, so the luck of the deals drops out."""
        results = list(zip(self.won[self._known(name)], self.won[self._known(other)], strict=True))
        ahead, behind = results.count((True, False)), results.count((False, True))
        # Half a deal more of each of the four outcomes keeps the interval honest when few deals differ.
        deals = len(results) + 2
        middle = (ahead - behind) / deals
        spread = Z_95 * sqrt(((ahead + behind + 1) / deals - middle**2) / deals)
        return Estimate((ahead - behind) / len(results), max(middle - spread, -1), min(middle + spread, 1))

    def score_lead(self, name: str, other: str) -> Estimate:
        """One mean score less another, paired likewise."""
        scores = zip(self.scores[self._known(name)], self.scores[self._known(other)], strict=True)
        leads = [one - another for one, another in scores]
        spread = Z_95 * stdev(leads) / sqrt(len(leads)) if len(leads) > 1 else inf
        return Estimate(fmean(leads), fmean(leads) - spread, fmean(leads) + spread)

    def __iter__(self) -> Iterator[dict[str, object]]:
        """A row for each strategy, with its lead over the first, so that a comparison makes a DataFrame."""
        first = next(iter(self.won))
        for name, won in self.won.items():
            row: dict[str, object] = {
                "strategy": name,
                "rules": str(self.rules),
                "deals": len(won),
                "wins": sum(won),
            }
            rate, lead = self.rate(name), self.lead(name, first) if name != first else Estimate(0, 0, 0)
            yield row | {
                "rate": rate.value,
                "interval": [rate.low, rate.high],
                "lead": lead.value,
                "lead_interval": [lead.low, lead.high],
                "mean_score": fmean(self.scores[name]),
            }

    def __str__(self) -> str:
        first, *others = self.won
        deals = self.deals
        which = (
            f"deals {deals[0]:,} to {deals[-1]:,}"
            if isinstance(deals, range) and deals.step == 1
            else f"{len(deals):,} deals"
        )
        lines = [f"{self.rules}, {which}, with 95% intervals:"]
        for name, scores in self.scores.items():
            rate = "{:.2%} ({:.2%} to {:.2%})".format(*self.rate(name))
            lines.append(f"{name} wins {rate}, and scores {fmean(scores):.2f}.")
        for name in others:
            wins = "{:+.2%} ({:+.2%} to {:+.2%})".format(*self.lead(name, first))
            score = "{:+.2f} ({:+.2f} to {:+.2f})".format(*self.score_lead(name, first))
            lines.append(f"{name} against {first}: wins {wins}, score {score}.")
        return "\n".join(lines)

    def _known(self, name: str) -> str:
        if name not in self.won:
            raise InputError(f"the strategies are {', '.join(self.won)}; there is no {quoted(name)}")
        return name


def compare(
    strategies: Mapping[str, Strategy | str] | Iterable[Strategy | str],
    rules: RulesLike = "standard",
    deals: int | Iterable[int | GameLike] = 1000,
    *,
    start: int = 1,
    progress: bool | Progress = False,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Comparison:
    """Plays each strategy through the same deals. Each is a function, or "book" or "hints".

    `deals` is how many numbered ones to play from `start` on, or else the deals themselves or their numbers.

    `progress` draws a bar or, if it is a function, is told how many deals are done. Without `workers` or an
    `executor` one thread plays, so a strategy may keep state. A process pool needs functions that pickle.
    """
    rules, named = Rules.parse(rules), _by_name(strategies)
    chosen = _chosen(deals, start, rules)
    workers = worker_count(1 if workers is None and executor is None else workers)
    rows = []
    with (
        _reporting(progress, len(chosen)) as report,
        closing(in_order(partial(_play_deals, named, rules), chosen, workers, executor)) as results,
    ):
        for row in results:
            rows.append(row)
            report(len(rows))
    return Comparison(
        rules=rules,
        deals=chosen,
        won={name: tuple(row[at][0] for row in rows) for at, name in enumerate(named)},
        scores={name: tuple(row[at][1] for row in rows) for at, name in enumerate(named)},
    )


def _chosen(deals: int | Iterable[int | GameLike], start: int, rules: Rules) -> Sequence[int | Position]:
    start = whole_number(start, "a deal's number", 1, LAST_DEAL)
    if not isinstance(deals, Iterable):
        return range(start, start + whole_number(deals, "the number of deals", 1, LAST_DEAL - start + 1))
    if isinstance(deals, str | bytes) or start != 1:
        raise InputError("give deals as how many to play from `start` on, or as a list with no `start`")
    chosen = tuple(
        known_position(deal, rules)
        if isinstance(deal, GameLike)
        else whole_number(deal, "a deal's number", 1, LAST_DEAL)
        for deal in deals
    )
    if not chosen:
        raise InputError("there is no deal to play")
    return deals if isinstance(deals, range) else chosen


def play_through(position: Position, strategy: Strategy) -> Position:
    """Where a strategy ends up from a position whose cards are all known. It is shown only the view."""
    idle_passes = 0
    while moves := position.legal_moves():
        move = moves[0]
        if len(moves) > 1:
            view = position.view()
            if (choice := strategy(view)) is None:
                break
            move = choice if isinstance(choice, Move) and choice in moves else _legal(view, choice)
        idle_passes = 0 if move.cards else idle_passes + (move.kind == "redeal")
        if idle_passes > MOST_IDLE_PASSES and position.passes_left is None:
            break
        position = position.apply(move)
    return position


def _legal(view: Position, choice: Move | str) -> Move:
    if (move := view.resolve(choice)) not in view.legal_moves():
        raise IllegalMoveError(f"{quoted(str(move))} tells a card, which a strategy may not do")
    return move


def _play_deals(
    strategies: dict[str, Strategy],
    rules: Rules,
    deals: list[int | Position],
    cancelled: Callable[[], bool] | None,
) -> list[list[tuple[bool, int]]]:
    rows = []
    for given in deals:
        if cancelled and cancelled():
            break
        deal, row = numbered_deal(given, rules) if isinstance(given, int) else given, []
        for name, strategy in strategies.items():
            try:
                end = play_through(deal, strategy)
            except Exception as error:
                error.add_note(f"The strategy {name!r} was playing deal {given!r}.")
                raise
            row.append((end.is_won, end.score))
        rows.append(row)
    return rows


def _by_name(strategies: Mapping[str, Strategy | str] | Iterable[Strategy | str]) -> dict[str, Strategy]:
    if isinstance(strategies, str) or not isinstance(strategies, Iterable):
        raise InputError(f"compare takes a list or a dict of strategies, not {quoted(strategies)}")
    named: dict[str, Strategy] = {}
    for name, given in strategies.items() if isinstance(strategies, Mapping) else map(_with_name, strategies):
        strategy = BUILT_IN.get(given) if isinstance(given, str) else given
        if not callable(strategy):
            raise InputError(f"a strategy is a function of a view, 'book' or 'hints', not {quoted(given)}")
        if name in named:
            raise InputError(f"two strategies are called {quoted(name)}. Give them in a dict, by name")
        named[name] = strategy
    if not named:
        raise InputError("there is no strategy to compare")
    return named


def _with_name(strategy: Strategy | str) -> tuple[str, Strategy | str]:
    return strategy if isinstance(strategy, str) else getattr(strategy, "__name__", "strategy"), strategy


@contextmanager
def _reporting(progress: bool | Progress, deals: int) -> Iterator[Progress]:
    if callable(progress) or not progress:
        yield progress if callable(progress) else lambda done: None
        return
    from rich import console  # slow to import, and seldom wanted
    from rich import progress as bars

    with bars.Progress(console=console.Console(stderr=True)) as bar:
        task = bar.add_task("Playing", total=deals)
        yield lambda done: bar.update(task, completed=done)
