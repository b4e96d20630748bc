"""The buttons under the table: the legal actions, and the shortcuts that stand for several."""

from collections.abc import Sequence
from typing import NamedTuple

from pyramid_core import poker
from pyramid_core.poker.actions import Deal, Raise, Void


class Tap(NamedTuple):
    label: str
    actions: Sequence[poker.Action]
    note: str = ""
    summary: str | None = None  # in place of a sentence for each action


def offered(table: poker.Table) -> dict[str, Tap]:
    """Each tap that is possible now, by the word that its button sends."""
    hand = table.hand
    if hand is None:
        return (
            {Deal.do: Tap(f"Deal hand {table.hands_played + 1}", [Deal()])} if table.legal_actions() else {}
        )
    taps = {action.do: _turn(hand, action) for action in hand.legal_actions()}
    if calls := hand.everyone_calls():
        taps["everyone-calls"] = Tap(
            "Everyone calls", calls, summary=f"Everyone calls in round {hand.round}."
        )
    if checks := hand.checks_round():
        taps["checks-round"] = Tap("Checks round", checks, summary=f"Round {hand.round} is checked round.")
        if len(to_the_end := _checks_to_showdown(hand)) > len(checks):
            taps["checks-down"] = Tap("Checks to the end", to_the_end, summary="Checked to the showdown.")
    return {**taps, Void.do: Tap("Void a misdeal", [Void()])}


def _turn(hand: poker.Hand, action: poker.Action) -> Tap:
    amount, cost = hand.rules.money.format, hand.cost(action)
    if not cost or not hand.turn:
        return Tap(action.do.title(), [action])
    raising = isinstance(action, Raise)
    note = "all in" if cost == hand.seat(hand.turn).stack else f"puts in {amount(cost)}" * raising
    return Tap(f"{action.do.title()} {amount(cost - hand.to_call * raising)}", [action], note)


def _checks_to_showdown(hand: poker.Hand) -> list[poker.Action]:
    checks: list[poker.Action] = []
    while waiting := hand.checks_round():
        checks.append(waiting[0])
        hand = hand.apply(waiting[0])
    return checks
