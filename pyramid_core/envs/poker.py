"""Pyramid poker for PettingZoo. An episode is one hand, and the reward is the chips won or lost in it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from pyramid_core import poker
from pyramid_core.cards import DECK, Card
from pyramid_core.errors import quoted
from pyramid_core.poker.actions import Arrange, Bet, Call, Check, Flip, Fold, Raise

PLACES, MOST_DEALT, ROUNDS = 6, 8, 6
BETS = (Check, Bet, Call, Raise, Fold)
FIRST_FLIP, FIRST_BET = MOST_DEALT, MOST_DEALT + PLACES
ACTIONS = FIRST_BET + len(BETS)
AMPLE_STACK = 1_000_000


class PokerEnv(AECEnv):  # type: ignore[misc]
    """Actions 0 to 7 lay that one of the dealt cards in the next place, from the top. 8 to 13 flip a place,
    and 14 to 18 check, bet, call, raise and fold.

    An observation has an "action_mask" and a row of numbers, the "observation". A card in it is its code plus
    one, and 0 is none. The row holds the player's seat, the round, their eight dealt cards and the six that
    they have laid. Then for each player, from this one leftwards: whether they folded, their face-up cards,
    the round in which each was flipped, and the chips that they paid in each round.
    """

    metadata = {"name": "pyramid_poker_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        players: int = 2,
        rules: poker.Rules | None = None,
        stack: int = AMPLE_STACK,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.possible_agents = [f"player_{number}" for number in range(players)]
        self._table = poker.Table.start(dict.fromkeys(self.possible_agents, stack), rules)
        self._random, self.render_mode = np.random.default_rng(), render_mode
        size = 2 + MOST_DEALT + PLACES + players * (1 + 2 * PLACES + ROUNDS)
        self.action_spaces = {name: spaces.Discrete(ACTIONS) for name in self.possible_agents}
        self.observation_spaces = {
            name: spaces.Dict(
                observation=spaces.Box(0, max(stack, len(DECK)), (size,), np.int64),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for name in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The dealer is drawn at random."""
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        dealer = self.agents[self._random.integers(len(self.agents))]
        self._game = poker.Game(self._table.stacks, self._table.rules, dealer=dealer)
        self._game.play(self._game.table.shuffled_deal(int(self._random.integers(2**63))))
        self._laid: dict[str, list[int]] = {name: [] for name in self.agents}
        self._flipped_in = {name: [0] * PLACES for name in self.agents}
        self._paid_in = {name: [0] * ROUNDS for name in self.agents}
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0), dict.fromkeys(self.agents, 0)
        self.terminations, self.truncations = (
            dict.fromkeys(self.agents, False),
            dict.fromkeys(self.agents, False),
        )
        self.infos: dict[str, dict[str, Any]] = {name: {} for name in self.agents}
        self.agent_selection = self._hand.turn

    def step(self, action: int | None) -> None:
        name, hand = self.agent_selection, self._hand
        assert name
        if self.terminations[name]:
            self._was_dead_step(action)
            return
        if action is None or action not in np.flatnonzero(self._mask(name)):
            raise poker.IllegalAction(
                f"{name} may play {np.flatnonzero(self._mask(name))}, not {quoted(action)}"
            )
        action = int(action)
        if action >= FIRST_BET:
            self._game.play(BETS[action - FIRST_BET](name))
            self._paid_in[name][hand.round - 1] += self._hand.seat(name).paid - hand.seat(name).paid
        elif action >= FIRST_FLIP:
            self._game.play(Flip(name, action - FIRST_FLIP))
            self._flipped_in[name][action - FIRST_FLIP] = hand.round
        else:
            self._laid[name].append(action)
            if len(self._laid[name]) == PLACES:
                cards = [hand.seat(name).dealt[at] for at in self._laid[name]]
                self._game.play(Arrange(name, poker.Pyramid.of(cards)))
        if self._hand.ruling:
            self.rewards, self.terminations = dict(self._game.table.nets), dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        else:
            self.agent_selection = self._hand.turn

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seats = self._hand.seats
        own = [seat.name for seat in seats].index(agent)
        dealt, pyramid = seats[own].dealt, seats[own].pyramid
        laid = pyramid.cards if pyramid else [dealt[at] for at in self._laid[agent]]
        row = [
            own,
            self._hand.round,
            *_codes(dict(enumerate(dealt)), MOST_DEALT),
            *_codes(dict(enumerate(laid)), PLACES),
        ]
        for seat in (*seats[own:], *seats[:own]):
            face_up = _codes(dict(seat.flips), PLACES)
            row += [seat.folded, *face_up, *self._flipped_in[seat.name], *self._paid_in[seat.name]]
        return {"observation": np.array(row, np.int64), "action_mask": self._mask(agent)}

    def render(self) -> str | None:
        """What an onlooker has seen."""
        return "\n".join(self._game.history()) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to let go of."""

    @property
    def _hand(self) -> poker.Hand:
        hand = self._game.hand or self._game.table.last_hand
        assert hand
        return hand

    def _mask(self, agent: str) -> NDArray[np.int8]:
        mask, hand = np.zeros(ACTIONS, np.int8), self._hand
        if hand.turn == agent and hand.phase == "arrange":
            mask[: len(hand.seat(agent).dealt)] = 1
            mask[self._laid[agent]] = 0
        elif hand.turn == agent:
            for action in hand.legal_actions():
                mask[
                    FIRST_FLIP + action.place
                    if isinstance(action, Flip)
                    else FIRST_BET + BETS.index(type(action))
                ] = 1
        return mask


def _codes(cards: Mapping[int, Card | None], size: int) -> list[int]:
    return [DECK.index(card) + 1 if (card := cards.get(at)) else 0 for at in range(size)]
