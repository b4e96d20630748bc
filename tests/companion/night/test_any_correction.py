"""Random nights, in which random entries are corrected, voided, mended and struck out."""

import random
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from companion.night import corrections, counting, exchange
from companion.night.ledger import latest_names, played
from companion.night.state import SCORINGS, Settings
from companion.store.nights import Nights
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import (
    AllowRebuys,
    Deal,
    End,
    Join,
    Leave,
    Paid,
    Rebuy,
    Rename,
    SitIn,
    SitOut,
    Void,
    Winners,
)

NAMES = ("Ann", "Bo", "Cy", "Di", "Eve", "Flo")


def any_hand(table, chance, *, by_turns, stop_early=False, without=()):
    """Legal actions from wherever the hand stands."""
    actions = [] if table.hand else [Deal(without=without)]
    table = played(table, actions)
    if not by_turns and table.hand and table.hand.phase == "bet":
        had = {seat.name: seat.stack + seat.paid for seat in table.hand.seats}
        each = chance.randint(max(table.rules.ante, 1), 9)
        actions.append(Paid({name: min(each, chips) for name, chips in had.items()}))
        table = table.apply(actions[-1])
    while table.hand and table.hand.phase == "bet":
        actions.append(chance.choice(table.legal_actions()))
        table = table.apply(actions[-1])
        if stop_early and chance.random() < 0.3:
            return actions
    if table.hand:
        rows = [chance.sample(table.dealt_in, len(table.dealt_in)) for _ in range(3)]
        pots = [pot.contenders for pot in table.hand.pots if len(pot.contenders) > 1]
        actions.append(Winners([[min(pot, key=row.index) for row in rows] for pot in pots]))
    return actions


def any_step(night, chance):
    """What a host might do next. It need not be legal."""
    table, scoring = night.table, night.settings.scoring
    name, chips = chance.choice(list(table.stacks)), chance.randint(1, 9)
    if table.is_over:
        return night.tick(chance.randrange(3))
    if scoring != "stacks" and (table.hand or chance.random() < 0.6):
        if table.hand and chance.random() < 0.2:
            return night.play([Void()])
        return night.play(any_hand(table, chance, by_turns=scoring == "bets", stop_early=True))
    others = [Rebuy(name, chips)] * 3 + [
        Join(chance.choice(NAMES), chips),
        Join(chance.choice(NAMES), chips, after=name),
        AllowRebuys(),
        Rename(name, chance.choice(NAMES)),
    ]
    if scoring != "stacks":
        if chance.random() < 0.1:
            return night.add(corrections.into_stacks)
        return night.play([chance.choice([*others, SitOut(name), SitIn(name), Leave(name), End()])])
    if chance.random() < 0.6:
        return night.play([chance.choice(others)])
    if chance.random() < 0.6:
        return night.add(
            lambda table: counting.cash_out(table, name, chance.randint(0, counting.on_table(table)))
        )
    counted = {player.name: chance.randint(0, 9) for player in night.seated}
    if chance.random() < 0.5:
        counted[night.seated[0].name] -= counting.discrepancy(table, counted)
    return night.add(lambda table: counting.count_up(table, counted, share_difference=True))


def any_correction(night, ledger, place, chance):
    """A word for its kind, and the change."""
    entry, before = ledger[place], ledger[place - 1].table
    if entry.kind == "rebuy" and chance.random() < 0.5:
        return "struck", corrections.strike_rebuy(night, ledger, place)
    if entry.result is None:
        return entry.kind, corrections.mend_amount(night, ledger, place, chance.randint(1, 12))
    if chance.random() < 0.3:
        return "void", corrections.void_hand(night, ledger, entry.table.hands_played)
    without = chance.sample(before.dealt_in, chance.randint(0, len(before.dealt_in) - 2))
    actions = any_hand(before, chance, by_turns=night.settings.scoring == "bets", without=without)
    change = corrections.correct_hand(night, ledger, entry.table.hands_played, actions)
    corrected = next(
        each for each in change.entries if each.result and each.table.hands_played == before.hands_played + 1
    )
    assert corrected.result.paid.keys() == set(before.dealt_in) - set(without)
    return "left out" if without else "hand", change


def won_in_hands(ledger):
    won = Counter()
    for entry, names in zip(ledger, latest_names(ledger), strict=True):
        for name, paid in entry.result.paid.items() if entry.result else ():
            won[names[name]] += entry.result.payouts[name] - paid
    return won


def check_books(night, ledger):
    owed = night.table.nets
    assert sum(owed.values()) == 0
    if night.settings.scoring != "stacks":
        assert Counter(owed) == won_in_hands(ledger)
    for payer, payee, chips, _ in night.payments:
        owed[payer], owed[payee] = owed[payer] + chips, owed[payee] - chips
    assert not (night.table.is_over and any(owed.values()))
    pending = [payment for payment in night.payments if not payment.made]
    assert not {payment.payer for payment in pending} & {payment.payee for payment in pending}


def facts(ledger, but):
    """What no correction of the entry at `but` may alter: other hands, buy-ins and counted departures."""
    others = [entry for place, entry in enumerate(ledger) if place != but]
    return [entry.result or (entry.kind, entry.typed_amount) for entry in others if is_correctable(entry)]


def is_correctable(entry):
    return entry.result or entry.typed_amount is not None


def correct_at_random(nights, night, ledger, chance):
    place = chance.choice([place for place, entry in enumerate(ledger) if is_correctable(entry)])
    try:
        kind, change = any_correction(night, ledger, place, chance)
    except InputError as error:
        # Only a mended amount can be impossible: more has gone than was bought, or a freezeout got a rebuy.
        assert ledger[place].result is None, error  # noqa: PT017
        assert re.search("is on the table|with no rebuys|the game is over|with every chip", str(error)), error  # noqa: PT017
        return "impossible"
    nights.change(night.id, night.version, lambda _: change)
    after, among = facts(nights.ledger(nights.get(night.id)), None), len(facts(ledger[:place], None))
    assert after[:among] + after[among + (kind != "struck") :] == facts(ledger, place)
    return kind


def play_and_correct(nights, scoring, chance):
    """The kinds of correction that were made."""
    rules = poker.Rules(ante=chance.randint(0, 2), bet=chance.randint(1, 3), joining=True, leaving=True)
    rules = replace(rules, rebuys=chance.random() < 0.6)
    stacks = {name: chance.randint(3, 20) for name in NAMES[: chance.randint(2, 5)]}
    night, kinds = nights.get(nights.start(poker.Table.start(stacks, rules), Settings(scoring, 10))), []
    for _ in range(30):
        ledger = nights.ledger(night)
        check_books(night, ledger)
        if any(map(is_correctable, ledger)) and chance.random() < 0.3:
            kinds.append(correct_at_random(nights, night, ledger, chance))
        else:
            with suppress(InputError):
                nights.change(night.id, night.version, lambda night: any_step(night, chance))
        night = nights.get(night.id)
    ledger = nights.ledger(night)
    assert exchange.from_json(exchange.to_json(night, ledger)).change.entries == ledger
    return kinds


@pytest.mark.parametrize("count", [25, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.parametrize("scoring", SCORINGS)
def test_no_possible_correction_is_refused_and_the_books_always_balance(database, scoring, count):
    with database.write():
        kinds = Counter(
            kind
            for seed in range(count)
            for kind in play_and_correct(Nights(database), scoring, random.Random(seed))
        )
    expected = {"leave"} if scoring == "stacks" else {"hand", "left out", "void"}
    assert kinds.keys() >= expected | {"join", "rebuy", "struck"}
    assert kinds["impossible"] < kinds.total() / 4
