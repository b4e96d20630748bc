"""One of each public poker object, made with nothing but the first release's names.

`formats/release-1.pickle` is what that release wrote, at commit fb44e19: `python released_samples.py FILE`.
"""

import pickle
import sys
from pathlib import Path

from pyramid_core import poker
from pyramid_core.poker import actions

PYRAMIDS = {"Ann": "As / Kd Kc / 2c 3c 5d", "Bo": "Qh / 9d 9s / 6h 7h 8h", "Cy": "Jd / 4s 4h / Tc 8d 2s"}


def game_facing_a_bet():
    """One hand is finished, and in the next a bet has been called."""
    rules = poker.Rules(bet=2, money=poker.Money("€", 50), rebuys=True)
    game = poker.Game(dict.fromkeys(PYRAMIDS, 20), rules)
    game.play(actions.Paid(dict.fromkeys(PYRAMIDS, 3), ["Cy"]), actions.Winners([["Ann", "Bo", "Bo"]]))
    game.play(actions.Rebuy("Cy", 5), actions.Deal({n: p.replace("/", "") for n, p in PYRAMIDS.items()}))
    game.play(*(actions.Arrange(name, pyramid) for name, pyramid in PYRAMIDS.items()))
    game.play(actions.Flip("Bo", 0), actions.Flip("Cy", 1), actions.Flip("Ann", 3))
    game.play(actions.Bet("Bo"), actions.Call("Cy"))
    return game


def exact_samples():
    """Those that every release makes alike."""
    game = game_facing_a_bet()
    table = game_facing_a_bet().table  # one that shares no object with the game
    seats = [poker.Seat(name, pyramid, 3) for name, pyramid in PYRAMIDS.items()]
    return {
        "actions": game.actions,
        "table": table,
        "hand": table.hand,
        "seats": [*seats, poker.Seat("Di", poker.UNSEEN)],
        "ruling": poker.settle(seats),
        "pyramid": poker.Pyramid.of(PYRAMIDS["Ann"]),
        "rank": poker.rank("6h 7h 8h"),
        "payments": poker.fewest_payments({"Ann": 5, "Bo": -5}),
        "view": poker.View(PYRAMIDS["Ann"], ["Qh / ? ? / ? ? ?"], flipped=[3], pot=4, to_call=2),
    }


def samples():
    game = game_facing_a_bet()
    view = poker.View.of(game.hand, "Ann")
    return exact_samples() | {
        "game": game,
        "equity": poker.equity(view),
        "arrangement": poker.arrange("As Kd Kc 2c 3c 5d", runners_up=1),
        "bet advice": poker.advise_bet(view),
        "flip advice": poker.advise_flip(view),
        "choice": poker.computer_choice(game.hand),
    }


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(pickle.dumps(samples()))
