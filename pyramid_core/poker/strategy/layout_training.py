"""Rebuilds the stored policies: `python -m pyramid_core.poker.strategy.layout_training`.

Each round deals many tables that arrange by the present policy, and notes which rows led. The next policy
values each row by how often it would have won in the rounds so far, which is the best reply to them all.
"""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pyramid_core.poker.strategy._engine import LayoutPolicy, LayoutValues
from pyramid_core.poker.strategy.stored import BOTTOMS, LAYOUTS_STORE, MIDDLES, TABLES, TOPS

ROUNDS = 12
TABLES_A_ROUND = 30_000

Chances = NDArray[np.float64]


def chances_against(policy: LayoutPolicy, players: int, tables: int, seed: int) -> Chances:
    """How often each row wins against a table that uses `policy`, in the order that LayoutPolicy takes."""
    values = LayoutValues(policy, bytes(range(52)), players - 1, tables, seed)
    sizes = (TOPS * MIDDLES, MIDDLES, BOTTOMS)
    top, middle, bottom = (_beats(values.leaders(row), size) for row, size in enumerate(sizes))
    return np.concatenate([top + np.tile(middle, TOPS), bottom])


def _beats(leaders: Sequence[int], strengths: int) -> Chances:
    """For each strength, the share of the leaders that it beats, counting a tie as half."""
    share = np.bincount(leaders, minlength=strengths) / len(leaders)
    return np.asarray(np.cumsum(share) - share / 2)


def as_stored(chances: Chances) -> NDArray[np.uint16]:
    return np.minimum(np.rint(chances * 2**15), 2**16 - 1).astype(np.uint16)


def as_policy(chances: Chances, deal: int) -> LayoutPolicy:
    return LayoutPolicy(deal, array("H", as_stored(chances).tolist()))


def converge(players: int, deal: int) -> tuple[Chances, float]:
    """The chances at equilibrium, and the most that any of them moved in the last round."""
    chances, moved = np.zeros(TOPS * MIDDLES + BOTTOMS), 0.0
    for round_number in range(ROUNDS):
        latest = chances_against(as_policy(chances, deal), players, TABLES_A_ROUND, seed=round_number)
        # Round k has weight k, so the naive first rounds fade quickly.
        step = (latest - chances) * 2 / max(round_number + 1, 2)
        chances, moved = chances + step, float(np.abs(step).max())
    return chances, moved


def main() -> None:
    blocks = []
    for players, deal in TABLES:
        chances, moved = converge(players, deal)
        blocks.append(as_stored(chances))
        print(f"{players} players, {deal} cards: the last round moved a chance by at most {moved:.2%}")
    LAYOUTS_STORE.write_bytes(np.concatenate(blocks).astype("<u2").tobytes())


if __name__ == "__main__":
    main()
