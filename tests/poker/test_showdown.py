import json
import random
from fractions import Fraction

import pytest

from pyramid_core import InputError
from pyramid_core.cards import DECK
from pyramid_core.poker import UNSEEN, Money, Seat, settle

ANN, BO, CY = "As / Kd 9c / 2c 3c 4c", "Ah / 4d 4h / Js 8h 5d", "Ks / Qd Qc / 7h 7d 2s"


def random_seats(rng):
    players = rng.randint(2, 8)
    cards = rng.sample(DECK[: 6 * players + 2], 6 * players)  # few ranks, so many ties
    paid = [12, *(rng.choice([12, rng.randint(1, 12)]) for _ in range(players - 1))]
    pyramids = [cards[6 * n : 6 * n + 6] if n == 0 or rng.random() < 0.8 else None for n in range(players)]
    return rng.sample([Seat(f"P{n}", pyramids[n], paid[n]) for n in range(players)], players)


def exact_payouts(seats):
    """Plays out each chip's layer by itself, in fractions, so that nothing is merged or rounded."""
    won = {seat.name: Fraction(0) for seat in seats}
    for level in range(max(seat.paid for seat in seats)):
        payers = [seat for seat in seats if seat.paid > level]
        for row in range(3):
            holdings = {seat.name: seat.pyramid.ranks[row:] for seat in payers if seat.pyramid}
            best = [name for name in holdings if holdings[name] == max(holdings.values())]
            for name in best:
                won[name] += Fraction(len(payers), 3 * len(best))
    return won


def test_payouts_are_the_exact_shares_when_every_amount_divides():
    rng, divisible = random.Random(1), 3 * 840
    for _ in range(150):
        seats = random_seats(rng)
        ruling = settle([Seat(seat.name, seat.pyramid, seat.paid * divisible) for seat in seats])
        assert ruling.payouts == {name: chips * divisible for name, chips in exact_payouts(seats).items()}


def test_naming_the_winners_pays_what_the_cards_do_and_no_chip_is_lost():
    rng = random.Random(2)
    for _ in range(200):
        seats = random_seats(rng)
        ruling = settle(seats)
        named = [[third.winners for third in pot.thirds] for pot in ruling.pots if pot.thirds]
        unseen = [Seat(seat.name, seat.pyramid and UNSEEN, seat.paid) for seat in seats]
        assert settle(unseen, winners=named).payouts == ruling.payouts
        assert sum(ruling.payouts.values()) == sum(seat.paid for seat in seats)


def test_a_ruling_explains_itself():
    seats = [Seat("Ann", ANN, 2), Seat("Bo", BO, 6), Seat("Cy", CY, 7), Seat("Di", None, 1)]
    ruling = settle(seats, money=Money("€", 50))
    assert ruling.lines == (
        "€0.50 goes back to Cy, uncalled.",
        "Main pot of €3.50, between Ann, Bo and Cy (K9).",
        "Top: Ann and Bo tie on aces; Bo's middle, pair of fours, beats king-nine (K7). €1 to Bo.",
        "Middle: Cy's pair of queens beats pair of fours. €1 to Cy.",
        "Bottom: Ann's four-high straight flush beats pair of sevens, two kicker. "
        "€1.50 to Ann, with the odd chip.",
        "Side pot of €4, between Bo and Cy (K9).",
        "Top: Bo's ace beats king. €1 to Bo.",
        "Middle: Cy's pair of queens beats pair of fours. €1.50 to Cy, with the odd chip.",
        "Bottom: Cy's bottom, pair of sevens, two kicker, beats jack-eight-five. "
        "€1.50 to Cy, with the odd chip.",
        "In all: Ann €1.50, Bo €2, Cy €4.50.",
    )
    assert json.loads(json.dumps(ruling.to_json()))["payouts"] == {"Ann": 3, "Bo": 4, "Cy": 9, "Di": 0}


@pytest.mark.parametrize(
    ("seats", "pot", "complaint"),
    [
        (
            [("Ann", ANN), ("Bo", BO.replace("5d", "Kd"))],
            6,
            "Kd appears twice, in Ann's middle and in Bo's bottom",
        ),
        ([("Ann", ANN), ("Bo", "Ah / 4d / Js 8h 5d")], 6, "Bo: the middle row takes 2 cards, not 1"),
        ([("Ann", ANN), ("ann ", BO)], 6, "two players are called ann"),
        ([("Ann", ANN), (" ", BO)], 6, "needs a name"),
        ([("Ann", ANN), ("B\x1b[2Jo", BO)], 6, "ordinary text"),
        ([("Ann", ANN)], 6, "2 to 8 players, not 1"),
        ([("Ann", ANN), ("Bo", BO)], None, "give the size of the pot"),
        ([("Ann", ANN), ("Bo", BO)], -3, "at least 0"),
        ([("Ann", ANN), ("Bo", BO)], 10**12, "cannot be more"),
        ([("Ann", ANN, 3), ("Bo", BO)], None, "say what Bo paid"),
        ([("Ann", ANN, 3), ("Bo", BO, 3)], 7, r"paid \$6 in all, but the pot is \$7"),
        ([("Ann", ANN), ("Bo", UNSEEN)], 6, "needs the cards of Bo"),
    ],
)
def test_an_impossible_showdown_is_refused_by_name(seats, pot, complaint):
    with pytest.raises(InputError, match=complaint):
        settle([Seat(*seat) for seat in seats], pot)


@pytest.mark.parametrize(
    ("winners", "complaint"),
    [
        ([("Ann", "Ann", "Ann")], "name the winner of the top in the side pot: Bo or Cy"),
        ([("Bo", "Bo", "Bo"), ("Cy", "Bo", "Bo")], "Bo must win it in the side pot too"),
        ([("Ann", "Ann", "Ann"), ("Ann", "Bo", "Bo")], "Ann is not in the side pot"),
        ([(("Bo", "Cy"), "Bo", "Bo")], "Bo and Cy cannot split the top"),
        ([("Bo", "Bo")], "three rows"),
    ],
)
def test_winners_that_no_cards_could_give_are_refused(winners, complaint):
    with pytest.raises(InputError, match=complaint):
        settle([Seat("Ann", UNSEEN, 1), Seat("Bo", UNSEEN, 4), Seat("Cy", UNSEEN, 4)], winners=winners)
