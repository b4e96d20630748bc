"""Reads the opponents: what their play says of their cards, and so what each bet is worth."""

from dataclasses import dataclass

from pyramid_core.poker.actions import Action
from pyramid_core.poker.play.view import View
from pyramid_core.poker.strategy._engine import EquitySampler, Policy, Situation
from pyramid_core.poker.strategy.equity import (
    BATCHES,
    MILLISECOND,
    Equity,
    estimate,
    margin_of,
    mean_of,
    sampler_for,
)
from pyramid_core.poker.strategy.situation import BET_CHOICES, bet_worths, situation_of

_ERROR = 0.01  # of a share that is stated to the nearest point
_READING_WORK, _CARDS_ALONE_WORK, _PLAY_OUT_WORK = 6 * MILLISECOND, 2 * MILLISECOND, 8 * MILLISECOND
QUICK_WORK = 2 * MILLISECOND  # enough to catch the networks' larger mistakes
_QUICK_WARM_UP = 150  # steps for each opponent
_STEPS_AN_OPPONENT = 6  # of the walk, between one play-out and the next
_TRIAL_DEALS = 8  # to find what one costs
_MOST_DEALS_A_BATCH = 200
# In bets. The networks' worths are against people with habits, and the play-outs' against the strategy alone.
_HABITS = 0.6


@dataclass(frozen=True, slots=True)
class TableRead:
    equity: Equity
    ahead: dict[str, tuple[float, ...]]  # for each opponent, how often each of their rows beats the player's


@dataclass(frozen=True, slots=True)
class Appraisal:
    worths: dict[Action, float]  # in chips from here on, so a fold's is 0
    error: float  # of the play-outs, in chips, at 95% confidence
    share: float  # in the deals that were played out


def read_cards_alone(view: View) -> TableRead:
    return _read(view, sampler_for(view, None), _CARDS_ALONE_WORK)


def read_and_appraise(view: View) -> tuple[TableRead, Appraisal]:
    """All that advice on a turn to bet rests on."""
    situation = situation_of(view)
    sampler = sampler_for(view, situation)
    return _read(view, sampler, _READING_WORK), _appraise(view, situation, sampler, _PLAY_OUT_WORK, _HABITS)


def appraise(view: View, work: int = QUICK_WORK, others: Policy | None = None) -> Appraisal:
    """The worths alone. With `others`, the opponents are known to play just so."""
    situation = situation_of(view, others)
    sampler = sampler_for(view, situation)
    sampler.run(_QUICK_WARM_UP * (view.players - 1))
    return _appraise(view, situation, sampler, work, 0 if others else _HABITS)


def _read(view: View, sampler: EquitySampler, most_work: int) -> TableRead:
    equity = estimate(sampler, _ERROR, most_work)
    opponents = (seat.name for seat in view.seats if not seat.folded and seat.name != view.name)
    return TableRead(equity, dict(zip(opponents, sampler.ahead(), strict=True)))


def _appraise(
    view: View, situation: Situation, sampler: EquitySampler, work: int, leeway: float
) -> Appraisal:
    """The networks' worths are smooth but may be wrong, and play-outs are right on average but noisy.

    So the networks' figure stands wherever the play-outs allow it, and otherwise moves to the nearest that
    they do. Each is set against staying in: the same deals make that difference surer than either worth. A
    bet's worth turns on how it is answered, so it has `leeway` bets more.
    """
    steps, before = _STEPS_AN_OPPONENT * (view.players - 1), sampler.work
    sampler.play_out(_TRIAL_DEALS, steps)
    affordable = work * _TRIAL_DEALS // (BATCHES * (sampler.work - before))
    deals = max(1, min(affordable, _MOST_DEALS_A_BATCH))
    staying, raising, shares = zip(*(sampler.play_out(deals, steps) for _ in range(BATCHES)), strict=True)
    winnings = ((0.0,) * BATCHES, staying, raising)

    guessed = bet_worths(view, situation)
    stay = next(worth for action, worth in guessed.items() if action.do in ("check", "call"))
    gains, error = {}, margin_of(staying)
    for action, guess in guessed.items():
        measured = [
            won - stayed for won, stayed in zip(winnings[BET_CHOICES[action.do]], staying, strict=True)
        ]
        mean, margin = mean_of(measured), margin_of(measured)
        allowed = margin + (0 if action.do == "fold" else leeway * view.rules.bet_in(view.round))
        gains[action] = min(max(guess - stay, mean - allowed), mean + allowed)
        error = max(error, margin)
    checking = max(0.0, mean_of(staying))  # it is free, and the player can still fold later
    level = next((-gain for action, gain in gains.items() if action.do == "fold"), checking)
    return Appraisal({action: level + gain for action, gain in gains.items()}, error, mean_of(shares))
