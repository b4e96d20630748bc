"""The environments pass their libraries' own checks, follow the games' rules, and hide what is hidden."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from pyramid_core import InputError, patience, poker
from pyramid_core.envs import PokerEnv

PATIENCE = "pyramid_core.envs:PyramidPatience-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", patience.PRESETS)
def test_patience_passes_gymnasiums_checker(rules):
    check_env(gymnasium.make(PATIENCE, rules=rules).unwrapped)


@pytest.mark.parametrize(("reward", "total"), [("win", 1), ("score", 28)])
def test_a_winning_line_earns_its_reward(reward, total):
    number = patience.winnable_deal("microsoft")
    env = gymnasium.make(PATIENCE, rules="microsoft", reward=reward)
    env.reset(options={"deal": number})
    actions, earned, ended = env.unwrapped.actions, 0, False
    for move in patience.solve(patience.numbered_deal(number, "microsoft")).moves:
        assert not ended
        _, gain, ended, _, _ = env.step(actions.index(move.places or move))
        earned += gain
    assert (earned, ended) == (total, True)


def test_an_illegal_action_gives_the_game_up():
    env = gymnasium.make(PATIENCE)
    _, info = env.reset(seed=1)
    assert env.step(int(info["action_mask"].argmin()))[1:3] == (0, True)


def test_no_hidden_card_shows_in_patience():
    seen, info = gymnasium.make(PATIENCE, rules="face_down").reset(seed=1)
    assert set(seen["pyramid"][:21]) == set(seen["piles"][0]) == {14}
    assert info.keys() == {"action_mask"}


def test_the_vector_environment_steps_as_single_ones_do_and_deals_again():
    many = gymnasium.make_vec(PATIENCE, 4, rules="relaxed", reward="score")
    singles = [gymnasium.make(PATIENCE, rules="relaxed", reward="score") for _ in range(4)]
    _, info = many.reset(seed=1, options={"deals": range(1, 5)})
    for number, env in enumerate(singles, 1):
        env.reset(options={"deal": number})
    has_ended, just_ended = np.zeros(4, bool), np.zeros(4, bool)
    while not has_ended.all():
        actions = info["action_mask"].shape[1] - 1 - info["action_mask"][:, ::-1].argmax(axis=1)
        seen, rewards, ended, _, info = many.step(actions)
        assert seen in many.observation_space
        assert seen["pyramid"][just_ended].all()
        assert not rewards[just_ended].any()
        for row in np.flatnonzero(~has_ended):
            own, *rest, _, _ = singles[row].step(actions[row])
            assert rest == [rewards[row], ended[row]]
            assert all((own[name] == seen[name][row]).all() for name in own)
        has_ended, just_ended = has_ended | ended, ended
    with pytest.raises(InputError, match="4 whole numbers"):
        many.step([0])


def test_going_round_for_ever_is_cut_short():
    many = gymnasium.make_vec(PATIENCE, 1, rules="king-tut", max_episode_steps=3)
    many.reset(seed=1)
    assert [many.step(np.array([0]))[3][0] for _ in range(4)] == [False, False, True, False]


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice against observations that carry a mask
@pytest.mark.parametrize(("players", "deal", "stack"), [(2, 6, 1000), (6, 8, 1000), (3, 7, 3)])
def test_poker_passes_pettingzoos_checks(players, deal, stack):
    api_test(PokerEnv(players, poker.Rules(deal=deal), stack), num_cycles=200)
    seed_test(lambda: PokerEnv(players, poker.Rules(deal=deal), stack), num_cycles=50)


@pytest.mark.parametrize("seed", range(5))
def test_a_poker_player_sees_only_their_own_cards_and_those_flipped_and_the_chips_add_up(seed):
    env, random, nets = PokerEnv(3, render_mode="ansi"), np.random.default_rng(seed), []
    env.reset(seed)
    flips = 0
    for _ in env.agent_iter():
        seen, reward, ended, _, _ = env.last()
        if ended:
            nets.append(reward)
            env.step(None)
            continue
        row = seen["observation"]
        assert set(row[10:16]) <= set(row[2:10]) | {0}
        assert np.count_nonzero(row[16:].reshape(3, -1)[:, 1:7]) == flips
        assert not any(card.pretty in env.render() for card in env._hand.seats[0].dealt) or flips
        action = random.choice(np.flatnonzero(seen["action_mask"]))
        flips += 8 <= action < 14
        env.step(action)
    assert (len(nets), sum(nets)) == (3, 0)
