"""Random nights, in which random entries are corrected, voided and struck out."""

from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from companion.night import corrections, counting, exchange
from companion.night.ledger import latest_names, played
from companion.night.state import SCORINGS, Settings
from companion.store.database import Database
from companion.store.nights import Nights
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import (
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


def any_hand(table, chance, *, by_turns, stop_early=False):
    """Legal actions from wherever the hand stands."""
    actions = [] if table.hand else [Deal()]
    table = played(table, actions)
    if not by_turns and table.hand.phase == "bet":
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
    entry = ledger[place]
    if entry.result is None:
        return corrections.strike_rebuy(night, ledger, place)
    if chance.random() < 0.3:
        return corrections.void_hand(night, ledger, entry.table.hands_played)
    actions = any_hand(ledger[place - 1].table, chance, by_turns=night.settings.scoring == "bets")
    return corrections.correct_hand(night, ledger, entry.table.hands_played, actions)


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
    hands = [entry.result for entry in ledger if entry.result and entry.table.hands_played != but]
    leavings = [entry.summary for entry in ledger if entry.kind == "leave" and len(entry.steps) > 1]
    return hands, leavings


@pytest.mark.parametrize("scoring", SCORINGS)
@settings(
    max_examples=25, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(chance=st.randoms(use_true_random=True))
def test_no_correction_is_refused_and_the_books_always_balance(scoring, chance):
    rules = poker.Rules(ante=chance.randint(0, 2), bet=chance.randint(1, 3), joining=True, leaving=True)
    rules = replace(rules, rebuys=scoring == "stacks" or chance.random() < 0.6)
    stacks = {name: chance.randint(3, 20) for name in NAMES[: chance.randint(2, 5)]}
    with TemporaryDirectory() as folder, closing(Database(folder)) as database, database.write():
        nights = Nights(database)
        night = nights.get(nights.start(poker.Table.start(stacks, rules), Settings(scoring, 10)))
        for _ in range(30):
            ledger = nights.ledger(night)
            check_books(night, ledger)
            places = [place for place, entry in enumerate(ledger) if entry.kind in ("hand", "rebuy")]
            if places and chance.random() < 0.25:
                place = chance.choice(places)
                change = any_correction(night, ledger, place, chance)
                nights.change(night.id, night.version, lambda _, change=change: change)
                number = ledger[place].result and ledger[place].table.hands_played
                assert facts(nights.ledger(nights.get(night.id)), number) == facts(ledger, number)
            else:
                with suppress(InputError):
                    nights.change(night.id, night.version, lambda night: any_step(night, chance))
            night = nights.get(night.id)
        ledger = nights.ledger(night)
        assert exchange.from_json(exchange.to_json(night, ledger)).change.entries == ledger
