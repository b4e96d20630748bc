import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyramid_core import InputError
from pyramid_core.poker import Money, fewest_payments

AMOUNTS = {
    1200: ["12", "$12", " $ 12 ", "12$", "12.00", "12,-", "12.", "12 dollars", "USD 12", "１２"],
    1250: ["12,50", "12.50", "12.5", "$12.50", "12,50 €", "€12,5", "12.50 CHF", "12,50\xa0kr"],
    120050: ["1,200.50", "1.200,50", "1 200,50", "1'200.50"],
    120000: ["1,200", "$1,200", "1200", "1.200 kr", "R$ 1.200", "¥1.200", "CHF 1’200.–", "1200.000"],
    9000: [
        "Rs.90",
        "Rs. 90/-",
        "₨.90",
        "Fr.90",
        "SFr. 90.-",
        "kr.90",
        "90 kr.",
        "60+30",
        "$60 + $20 + 10",
        "٩٠",
    ],
    15000000: ["₹1,50,000", "Rs.1,50,000.00", "150'000", "150 000 Ft", "€150.000,00"],
    123400: ["1.234 €"],
    50: [".50", "0,5", "50c", "50p", "50¢"],
}


@pytest.mark.parametrize(("text", "cents"), [(text, cents) for cents in AMOUNTS for text in AMOUNTS[cents]])
def test_amounts_as_people_type_them(text, cents):
    assert Money.cents(text) == cents


@pytest.mark.parametrize(
    "text",
    ["", "twelve", "1O", "-5", "$-5", "12.505,1,2", "1,20,0", "0.125", "1e3", "nan", "12 13", "9" * 99]
    + ["5k", "1OOO", "5²", "60+", "60-10", "1,2,345", "12,34,56"],
)
def test_what_is_not_an_amount_is_refused(text):
    with pytest.raises(InputError, match=r"not an amount|below zero"):
        Money.cents(text)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("$12.500", "12.50 or 12500"),
        ("1.200", "1.20 or 1200"),
        ("$1.234", "1.234 or 1234"),
        ("€12.500", "12.50 or 12500"),
        ("12,500 €", "12.50 or 12500"),
        ("CHF.50", "0.50 or 50"),
        ("10+1.000", "1 or 1000"),
    ],
)
def test_an_ambiguous_amount_is_refused_with_both_readings(text, readings):
    with pytest.raises(InputError, match=f"could mean {readings}:"):
        Money.cents(text)


def test_the_tables_currency_decides_what_a_mark_means_and_has_several_spellings():
    assert Money("kr").parse("1.200") == Money("₹").parse("Rs.1,200") == Money("CHF").parse("Fr.1200") == 1200
    assert Money.fitting(["1.200", "50 kr"]) == Money("kr", 100)
    with pytest.raises(InputError, match="different currencies"):
        Money.cents("$5+€5")


def test_a_currency_without_cents_never_gets_them():
    assert Money.fitting(["¥1"]) == Money("¥", 100)
    with pytest.raises(InputError, match="₩ has no cents"):
        Money.fitting(["₩12.50"])


def test_an_amount_must_be_whole_chips_of_the_tables_currency():
    money = Money("€", 25)
    assert money.parse("1,75") == money.parse("1.75 euros") == 7
    with pytest.raises(InputError, match=r"cannot be made of chips worth €0\.25"):
        money.parse("1.10")
    with pytest.raises(InputError, match="not in this table's currency"):
        money.parse("$2")


def test_the_currency_and_the_chip_follow_from_the_amounts():
    assert Money.fitting(["12", "3"]) == Money("$", 100)
    assert Money.fitting(["12", "£3.25"]) == Money("£", 25)
    assert Money.fitting(["12,50 beans"], symbol="beans") == Money("beans", 50)


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from(["$", "€", "CHF", "kr", "kr.", "R$", ""]), st.integers(1, 500), st.integers(0, 10**9))
def test_an_amount_that_is_shown_reads_back(symbol, chip, chips):
    money = Money(symbol, chip)
    assert money.parse(money.format(chips)) == chips


def fewest_by_search(nets):
    """The first open account is closed into each opposite one in turn."""
    first, *rest = [net for net in nets if net] or [0]
    merges = ([*rest[:at], net + first, *rest[at + 1 :]] for at, net in enumerate(rest) if net * first < 0)
    return min((1 + fewest_by_search(merged) for merged in merges), default=0)


def test_payments_clear_every_net_and_are_the_fewest():
    rng = random.Random(1)
    for _ in range(150):
        amounts = [rng.randint(-9, 9) for _ in range(rng.randint(1, 7))]
        nets = {f"P{seat}": net for seat, net in enumerate([*amounts, -sum(amounts)])}
        payments = fewest_payments(nets)
        assert len(payments) == fewest_by_search(nets.values())
        for payer, payee, chips in payments:
            assert nets[payer] <= -chips < 0 < chips <= nets[payee]
            nets[payer] += chips
            nets[payee] -= chips
        assert not any(nets.values())


def test_payments_beat_the_greedy_plan():
    # Biggest loser to biggest winner would start with Di paying Ann, and take four.
    payments = fewest_payments({"Ann": 6, "Bo": 5, "Cy": -3, "Di": -5, "Ed": -3})
    assert payments == [("Cy", "Ann", 3), ("Di", "Bo", 5), ("Ed", "Ann", 3)]


def test_nets_that_do_not_cancel_are_refused():
    with pytest.raises(InputError, match="the winnings are 2 chips more than the losses"):
        fewest_payments({"Ann": 5, "Bo": -3})
