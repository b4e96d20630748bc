"""Pyramid Patience for Gymnasium: many games stepped together over a `GameBatch`, or one."""

from typing import Any, Literal, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from pyramid_core.cards import KING
from pyramid_core.errors import InputError, quoted
from pyramid_core.patience import GameBatch, Position, numbered_decks
from pyramid_core.patience.batch.games import EMPTY, HIDDEN
from pyramid_core.patience.rules import MAX_PASSES, RulesLike
from pyramid_core.patience.solver.job import whole_number
from pyramid_core.patience.solver.numbered import LAST_DEAL

Arrays: TypeAlias = dict[str, NDArray[Any]]
Reward: TypeAlias = Literal["win", "score"]

UNSEEN_RANK = KING + 1
MOST_GAMES = 10_000_000
MOST_STEPS = 2000  # only unlimited passes can take so many


class PatienceVectorEnv(VectorEnv[Arrays, NDArray[np.integer[Any]], NDArray[Any]]):
    """An action is an index into `actions`, and `info["action_mask"]` marks those that are legal.

    The reward is 1 for a "win", or 1 for each card of the "score". An illegal action gives the game up.
    A game that has ended is dealt again at the next step, whose action it ignores.
    """

    def __init__(
        self,
        num_envs: int = 1,
        rules: RulesLike = "standard",
        reward: Reward = "win",
        max_episode_steps: int = MOST_STEPS,
    ) -> None:
        if reward not in ("win", "score"):
            raise InputError(f"the reward is 'win' or 'score', not {quoted(reward)}")
        self.num_envs = whole_number(num_envs, "the number of games", 1, MOST_GAMES)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self._reward, self._most_steps = reward, max_episode_steps
        self._games = GameBatch(numbered_decks([1] * num_envs, rules), rules)
        self.rules, self.actions = self._games.rules, self._games.actions
        self._steps, self._has_ended = np.zeros(num_envs, int), np.zeros(num_envs, bool)
        seen = self._observe()
        self.single_action_space = spaces.Discrete(len(self.actions))
        self.single_observation_space = spaces.Dict(
            pyramid=spaces.Box(0, UNSEEN_RANK, seen["pyramid"].shape[1:], np.int8),
            piles=spaces.Box(0, UNSEEN_RANK, seen["piles"].shape[1:], np.int8),
            pass_number=spaces.Box(0, MAX_PASSES, (1,), np.int8),
            fresh=spaces.MultiBinary(1),
        )
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        """`options={"deals": numbers}` starts from these numbered deals."""
        super().reset(seed=seed)
        self._deal(np.ones(self.num_envs, bool), (options or {}).get("deals"))
        return self._observe(), self._info()

    def step(
        self, actions: NDArray[np.integer[Any]]
    ) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        chosen, is_playing = np.asarray(actions), ~self._has_ended
        if not self.action_space.contains(chosen):
            raise InputError(f"step takes {self.num_envs} whole numbers from 0 to {len(self.actions) - 1}")
        is_legal = self._mask[np.arange(self.num_envs), chosen]
        before = self._earned()
        self._games.step(np.where(is_playing & is_legal, chosen.astype(np.int64), -1))
        rewards = self._earned() - before
        self._steps += 1
        self._deal(self._has_ended)
        terminated = is_playing & ~(is_legal & self._mask.any(axis=1))
        truncated = ~terminated & (self._steps >= self._most_steps)
        self._has_ended = terminated | truncated
        return self._observe(), rewards, terminated, truncated, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        return self._mask

    def view(self, row: int) -> Position:
        """One game as its player knows it, for `hint`, `book_play` or `print`."""
        return self._games.position(row).view()

    def _deal(self, rows: NDArray[np.bool_], numbers: Any = None) -> None:
        if numbers is None:
            numbers = self.np_random.integers(1, LAST_DEAL, rows.sum()).tolist()
        if rows.any():
            self._games.reset(rows, numbered_decks(numbers, self.rules))
        self._steps[rows], self._has_ended = 0, self._has_ended & ~rows
        self._mask = self._games.legal_moves()

    def _earned(self) -> NDArray[np.float64]:
        return (self._games.is_won if self._reward == "win" else self._games.score).astype(np.float64)

    def _observe(self) -> Arrays:
        seen = self._games.observe()
        return {
            "pyramid": _ranks(seen.pyramid),
            "piles": _ranks(seen.piles),
            "pass_number": np.minimum(seen.pass_number, MAX_PASSES).astype(np.int8)[:, None],
            "fresh": seen.fresh.astype(np.int8)[:, None],
        }

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._mask.view(np.int8), "_action_mask": np.ones(self.num_envs, bool)}


class PatienceEnv(gymnasium.Env[Arrays, np.integer[Any]]):
    """One game, as in `PatienceVectorEnv`."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, rules: RulesLike = "standard", reward: Reward = "win", render_mode: str | None = None
    ) -> None:
        self._games, self.render_mode = PatienceVectorEnv(1, rules, reward), render_mode
        self.rules, self.actions = self._games.rules, self._games.actions
        self.action_space = self._games.single_action_space
        self.observation_space = self._games.single_observation_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        """`options={"deal": number}` starts from that numbered deal."""
        super().reset(seed=seed)
        number = (options or {}).get("deal", int(self.np_random.integers(1, LAST_DEAL)))
        self._games.np_random = self.np_random
        seen, info = self._games.reset(options={"deals": [number]})
        return _first(seen), {"action_mask": info["action_mask"][0]}

    def step(self, action: np.integer[Any]) -> tuple[Arrays, float, bool, bool, dict[str, Any]]:
        seen, rewards, terminated, truncated, info = self._games.step(np.array([action]))
        mask = info["action_mask"][0]
        return _first(seen), float(rewards[0]), bool(terminated[0]), bool(truncated[0]), {"action_mask": mask}

    def action_masks(self) -> NDArray[np.bool_]:
        mask: NDArray[np.bool_] = self._games.action_masks()[0]
        return mask

    def view(self) -> Position:
        """The game as its player knows it, for `hint`, `book_play` or `print`."""
        return self._games.view(0)

    def render(self) -> Any:
        return str(self.view()) if self.render_mode else None


def _ranks(codes: NDArray[np.int8]) -> NDArray[np.int8]:
    """0 for no card, 1 to 13 for a rank, and UNSEEN_RANK for a card that has not been turned up."""
    return np.where(codes == HIDDEN, UNSEEN_RANK, np.where(codes == EMPTY, 0, codes // 4 + 1)).astype(np.int8)


def _first(arrays: Arrays) -> Arrays:
    return {name: array[0] for name, array in arrays.items()}
