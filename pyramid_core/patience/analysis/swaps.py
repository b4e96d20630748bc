"""How good a new deal is, and the swaps of pyramid cards that make it worth playing (P16).

A guess at each pyramid's promise says which swaps to try first, and the solver judges them. Budgets are
counts of work, so the answers are the same on every machine.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from math import sqrt
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyramid_core.cards import KING
from pyramid_core.errors import InputError
from pyramid_core.patience.game import Game, position_of
from pyramid_core.patience.hints.losses import plain_loss
from pyramid_core.patience.layout import lies_under, row_of, row_start
from pyramid_core.patience.position import Position
from pyramid_core.patience.solver._solver import stock_cannot_clear
from pyramid_core.patience.solver.arrays import solve_decks
from pyramid_core.patience.solver.job import Job
from pyramid_core.patience.solver.solution import solve_batch
from pyramid_core.phrases import counted

Swap: TypeAlias = tuple[int, int]
"""Two places in the pyramid."""

# Work is counted in the solver's nodes, with one pack. With two, a node costs about four times as much.
WORK_FOR_A_DECK = 15
WORK_FOR_EACH_COUNT = (800_000, 2_500_000, *[300_000] * 10)
"""With every card known: for one swap, for two, and so on."""
WORK_FOR_A_RACE = 400_000
"""With the stock unseen: for each of the swaps."""
WORK_FOR_A_SHARE = 200_000
ONE_TRIAL = Job(nodes=100_000, memory=200_000_000)
THE_DEAL_ITSELF = Job(nodes=30_000_000, memory=500_000_000)

MOST_UNSEEN_SWAPS = 3
MOST_STOCKS = 256
RUNNERS, PARENTS = 32, 3
"""How many sets of swaps start a race, and how many of the best are built on in the next."""
NEXT_TO_NOTHING = 0.04
"""A swap has to add more than this to the share that can be won."""
POOR, GOOD = 0.25, 0.6


class SwapError(InputError):
    """A game that swaps cannot help."""


class SwapPlan(NamedTuple):
    pairs: list[Swap]
    """To be made in order."""
    share: float
    """Of the ways that the unseen cards may lie, about how many can then be won. 1 with none unseen."""
    is_fewest: bool = False
    """Every card is known, and it is proved that fewer swaps would not do."""


class DealQuality(NamedTuple):
    grade: Literal["lost", "poor", "fair", "good"]
    """Only a proof makes a deal "lost"."""
    share: float
    sentence: str

    @property
    def needs_swaps(self) -> bool:
        return self.grade in ("lost", "poor")


def winning_swaps(game: Game | Position) -> list[Swap]:
    """Swaps that help a new deal (P16), as pairs of indices into its pyramid, to be made in order.

    With every card known they are the fewest that make a win certain, unless proving that would take more
    than a second. With some unseen, as in a `view`, up to three make a win as likely as they can.
    Raises InputError for the few deals that no swaps can help, or if the search finds none.
    """
    return plan_swaps(game).pairs


def plan_swaps(game: Game | Position) -> SwapPlan:
    """`winning_swaps`, with what is known of them."""
    deal = _new_deal(game)
    return _fewest(deal) if deal.is_known else _likeliest(deal)


def swapped(deal: Position, pairs: Iterable[Swap]) -> Position:
    pyramid = list(deal.pyramid)
    for one, other in pairs:
        pyramid[one], pyramid[other] = pyramid[other], pyramid[one]
    return replace(deal, pyramid=tuple(pyramid))


def swap_instructions(deal: Position, pairs: Iterable[Swap]) -> list[str]:
    """Such as "Swap the 6♦ in row 2 with the 9♣ in row 7"."""

    def name(place: int) -> str:
        card, row = deal.pyramid[place], row_of(place)
        assert card
        has_twin = deal.pyramid[row_start(row) : row_start(row + 1)].count(card) > 1
        where = f"in row {row + 1}" + f", place {place - row_start(row) + 1}" * has_twin
        return f"the {card.pretty} {where if place else 'at the apex'}"

    lines = []
    for pair in pairs:
        lines.append(f"Swap {name(pair[0])} with {name(pair[1])}")
        deal = swapped(deal, [pair])
    return lines


def judge_deal(game: Game | Position) -> DealQuality:
    """How good a new deal is, going by the cards that are known."""
    deal = _new_deal(game)
    if reason := plain_loss(deal):
        return DealQuality("lost", 0, f"This deal cannot be won: {reason}.")
    if deal.is_known:
        (solution,) = solve_batch(THE_DEAL_ITSELF, [deal])
        if solution.winnable is None:
            return DealQuality(
                "fair", 0.5, "This deal has too many ways to go to tell whether it can be won."
            )
        if solution:
            return DealQuality("good", 1, "This deal can be won.")
        return DealQuality("lost", 0, f"This deal cannot be won: {solution.reason}.")
    share = _Trials(deal).share(())
    grade: Literal["poor", "fair", "good"] = "poor" if share < POOR else "fair" if share < GOOD else "good"
    return DealQuality(grade, share, f"This is a {grade} deal: with perfect play {chance_in_words(share)}.")


def chance_in_words(share: float) -> str:
    """No finer than a sample of a few hundred can bear."""
    if share < 0.05:
        return "it could seldom be won"
    if share >= 0.95:
        return "it could nearly always be won"
    tenths = max(round(10 * share), 1)
    return f"it could be won about {counted(tenths, 'time')} in 10"


def _new_deal(game: Game | Position) -> Position:
    deal = position_of(game)
    if deal.deck is None:
        raise SwapError("cards can be swapped only in a new deal, before the first move (P16)")
    return deal


class _Trials:
    """Solves a deal after some swaps, against the same shuffles of its unknown cards, and counts the work."""

    def __init__(self, deal: Position) -> None:
        assert deal.deck
        self.rules, self.work = deal.rules, 0
        self.ranks = np.array([card.rank if card else 0 for card in deal.deck], np.uint8)
        unseen = np.tile(np.array([card.rank for card in deal.unseen()], np.uint8), (2 * MOST_STOCKS, 1))
        decks = np.tile(self.ranks, (len(unseen), 1))
        decks[:, self.ranks == 0] = np.random.default_rng(0).permuted(unseen, axis=1)
        # Suits never matter, so each rank's are handed out in order.
        self._decks = np.empty_like(decks)
        codes = np.repeat(np.arange(52, dtype=np.uint8), self.rules.packs)
        np.put_along_axis(self._decks, decks.argsort(axis=1), codes, axis=1)

    def order(self, swaps: tuple[Swap, ...]) -> NDArray[np.intp]:
        """For each place in the deck, where its card lay before."""
        order = np.arange(len(self.ranks))
        for one, other in swaps:
            order[one], order[other] = order[other], order[one]
        return order

    def solve(self, orders: NDArray[np.intp], shuffle: int, job: Job = ONE_TRIAL) -> NDArray[np.void]:
        rows = solve_decks(job, self.rules, self._decks[shuffle][orders].tobytes())
        self.work += (int(rows["nodes"].sum()) + WORK_FOR_A_DECK * len(rows)) * self.rules.packs**2
        return rows

    def share(self, swaps: tuple[Swap, ...]) -> float:
        """On shuffles that no race has used, since those flatter their winner."""
        order, until, wins = self.order(swaps)[None], self.work + WORK_FOR_A_SHARE, list[bool]()
        while len(wins) < MOST_STOCKS and (self.work < until or len(wins) < 16):
            wins += self.solve(order, MOST_STOCKS + len(wins))["winnable"].tolist()
        return sum(wins) / len(wins)

    def one_more(
        self, swaps: tuple[Swap, ...], *, by_promise: bool = True
    ) -> tuple[list[tuple[Swap, ...]], NDArray[np.intp]]:
        """Each way to go on with one more swap of known cards, and its order."""
        before = self.order(swaps)
        ranks = self.ranks[before[: self.rules.places]]
        ones, others = np.nonzero(np.triu((ranks[:, None] != ranks) & (ranks[:, None] > 0) & (ranks > 0)))
        orders, each = np.tile(before, (len(ones), 1)), np.arange(len(ones))
        orders[each, ones], orders[each, others] = before[others], before[ones]
        best = each
        if by_promise:
            promise = _promise(self.ranks[orders[:, : self.rules.places]], self.rules.packs)
            best = np.argsort(-promise, kind="stable")
        return [
            (*swaps, pair) for pair in zip(ones[best].tolist(), others[best].tolist(), strict=True)
        ], orders[best]


def _fewest(deal: Position) -> SwapPlan:
    (solution,) = solve_batch(THE_DEAL_ITSELF, [deal])
    if solution:
        return SwapPlan([], 1, is_fewest=True)
    if stock_cannot_clear(deal):
        raise SwapError(
            "no swaps within the pyramid can help: some of the stock's cards have to pair with each other, "
            "and they lie in each other's way"
        )
    trials, is_fewest = _Trials(deal), solution.winnable is False
    parents: list[tuple[Swap, ...]] = [()]
    for work in WORK_FOR_EACH_COUNT:
        until, lost, is_complete = trials.work + work, list[tuple[int, int, tuple[Swap, ...]]](), True
        for swaps, row in _each_next_swap(trials, parents):
            if row["winnable"]:
                return SwapPlan(list(swaps), 1, is_fewest)
            lost.append((-int(row["nodes"]), len(lost), swaps))
            is_complete &= not row["undecided"]
            if trials.work > until:
                is_complete = False
                break
        # The longer that a loss took to prove, the nearer it came to a win.
        parents, is_fewest = [swaps for *_, swaps in sorted(lost)], is_fewest and is_complete
    raise SwapError("no swaps of pyramid cards were found that would let this deal be won")


def _each_next_swap(
    trials: _Trials, parents: list[tuple[Swap, ...]]
) -> Iterator[tuple[tuple[Swap, ...], np.void]]:
    tried: set[bytes] = set()
    for rank, parent in enumerate(parents):
        children, orders = trials.one_more(parent, by_promise=rank < PARENTS)
        pyramids = list(map(bytes, trials.ranks[orders]))
        new = [at for at, pyramid in enumerate(pyramids) if pyramid not in tried]
        tried.update(pyramids)
        at_once = 64 // trials.rules.packs**4
        for start in range(0, len(new), at_once):
            some = new[start : start + at_once]
            yield from zip((children[at] for at in some), trials.solve(orders[some], 0), strict=True)


def _likeliest(deal: Position) -> SwapPlan:
    trials = _Trials(deal)
    best, parents = SwapPlan([], trials.share(())), list[tuple[Swap, ...]]([()])
    for _ in range(MOST_UNSEEN_SWAPS):
        if best.share >= 1 - NEXT_TO_NOTHING or not (runners := _runners(trials, parents)):
            break
        parents = _race(trials, runners)[:PARENTS]
        share, more = trials.share(parents[0]), len(parents[0]) - len(best.pairs)
        if share > best.share + NEXT_TO_NOTHING * sqrt(more):
            best = SwapPlan(list(parents[0]), share)
    return best


def _runners(trials: _Trials, parents: list[tuple[Swap, ...]]) -> list[tuple[Swap, ...]]:
    """The most promising next swaps. Those that leave the pyramid lost on sight come last."""
    choices = []
    for rank, parent in enumerate(parents):
        children, orders = trials.one_more(parent)
        is_open = trials.solve(orders, 0, Job(nodes=1))["nodes"] > 0
        by_promise = [children[at] for at in np.argsort(~is_open, kind="stable")]
        choices += [(at * (rank + 1), rank, child) for at, child in enumerate(by_promise[:RUNNERS])]
    unlike = {bytes(trials.ranks[trials.order(child)]): child for *_, child in sorted(choices)}
    return list(unlike.values())[: RUNNERS // trials.rules.packs**2]


def _race(trials: _Trials, runners: list[tuple[Swap, ...]]) -> list[tuple[Swap, ...]]:
    """Best first. Each of four heats gets as much work, and drops the worse half."""
    orders, wins = np.array([trials.order(swaps) for swaps in runners]), np.zeros(len(runners))
    running, shuffle = np.arange(len(runners)), 0
    for heat in range(1, 5):
        until = trials.work + WORK_FOR_A_RACE // 4
        while trials.work < until and shuffle < MOST_STOCKS * heat**2 // 16:
            wins[running] += trials.solve(orders[running], shuffle)["winnable"]
            shuffle += 1
        running = running[np.lexsort((running, -wins[running]))][: max(len(running) // 2, PARENTS)]
    return [runners[at] for at in running]


def _promise(pyramids: NDArray[np.uint8], packs: int) -> NDArray[np.float64]:
    """About the log-odds of a win for each pyramid of ranks, less a constant. It only orders the trials.

    A deep card does well to have a partner that is exposed at about the same time. A partner that lies over
    or under a card is lost to it. The weights come from a logistic regression on standard deals.
    """
    in_line, nearness, height = _geometry(pyramids.shape[1])
    needs_partner = (pyramids > 0) & (pyramids < KING)
    partners = (pyramids[:, :, None] + pyramids[:, None] == KING) & needs_partner[:, None]
    barred = (partners & in_line).sum(axis=2)
    within_reach = 4 * packs - barred
    each_card: NDArray[np.float64] = (
        (partners * nearness).max(axis=2) * (0.1 + 1.05 * height)
        - 0.08 * barred
        - 0.4 * np.maximum(2 - within_reach, 0) ** 2
        + 0.45 * (pyramids == KING) * height
    )
    return np.asarray(each_card.sum(axis=1).round(6))


@cache
def _geometry(places: int) -> tuple[NDArray[np.bool_], NDArray[np.float32], NDArray[np.float64]]:
    """For two places, whether one lies under the other, and how nearly they are exposed together.

    And for each place its height, from 0 at the base to 1 at the apex.
    """
    under = np.array([[lies_under(deep, other) for other in range(places)] for deep in range(places)])
    in_line, to_take = under | under.T, under | np.eye(places, dtype=bool)
    apart = (to_take[:, None] ^ to_take).sum(axis=2)
    rows = np.array([row_of(place) for place in range(places)])
    return in_line, (np.exp(-apart / 15) * ~in_line).astype(np.float32), 1 - rows / max(rows[-1], 1)
