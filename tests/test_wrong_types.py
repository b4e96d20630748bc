"""An argument of the wrong type is bad input like any other."""

from pathlib import Path

import pytest

import vision
from pyramid_core import InputError, patience, poker

STACKS = {"Ann": 20, "Bo": 20}


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: poker.settle(None), "seats"),
        (lambda: poker.settle([("Ann", None), ("Bo", None)], pot=9), "each seat"),
        (lambda: poker.Game(list(STACKS)), "stacks"),
        (lambda: poker.Game(STACKS, "standard"), "rules"),
        (lambda: poker.fewest_payments([1, -1]), "nets"),
        (lambda: poker.equity("As / Kd Kc / 2c 3c 5d"), "view"),
        (lambda: poker.advise_bet(None), "view"),
        (lambda: poker.advise_flip(None), "view"),
        (lambda: poker.computer_choice(poker.Game(STACKS)), "hand"),
        (lambda: poker.arrange("As Kd Kc 2c 3c 4c", players="4"), "not '4'"),
        (lambda: list(patience.read_deals(Path("deals.txt"))), "text"),
        (lambda: patience.Game(30), "not int"),
        (lambda: vision.read_patience(b"", like=3), "like"),
    ],
)
def test_it_is_refused_by_name(call, named):
    with pytest.raises(InputError, match=named):
        call()
