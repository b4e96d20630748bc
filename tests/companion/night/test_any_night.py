"""Whole nights of forms filled in at random, sensibly and not."""

import random

import pytest

from companion.night import exchange
from companion.night.state import SCORINGS, taps_offered
from tests.companion.night.host import NAMES, numbered, winners

ODD_TEXT = ["", " ", "0", "-1", "1.5", "9" * 30, "²", "\0", "<b>", "x" * 5000, "Nobody"]
PATHS = [
    *("tap", "paid", "showdown") * 4,
    *("undo", "forfeit", "rebuy", "join", "sit-out", "sit-in", "leave", "rename", "strike", "count"),
    *("mend", "allow-rebuys"),
    *("hands/1", "hands/2", "hands/2/void", "hands/1/correction", "payments", "end"),
]


def any_form(night, chance):
    names = list(night.table.stacks)
    form = {
        "do": chance.choice([*taps_offered(night.table), "deal"]),
        "player": chance.choice(names),
        "name": chance.choice([*NAMES, "Eve", "Flo"]),
        **{field: chance.randint(0, 6) for field in ("chips", "each", "entry", "payment")},
        f"folded-{chance.randrange(6)}": "on",
        f"absent-{chance.randrange(12)}": "on",
        "share": "on",
        **numbered("stack", chance.choices(range(9), k=8)),
        **winners(*chance.choices(night.table.dealt_in or names, k=3)),
    }
    if chance.random() < 0.3:
        form[chance.choice([*form, "paid-0", "pot", "after", "owner", "version"])] = chance.choice(ODD_TEXT)
    return form


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize("rebuys", ["", "on"])
@pytest.mark.slow
def test_nothing_breaks_a_page_loses_a_chip_or_stops_the_export_from_importing(host, scoring, rebuys):
    chance = random.Random(scoring + rebuys)
    host.start(scoring=scoring, rebuys=rebuys, buy_in="8")
    for _ in range(120):
        before = host.night
        path = "undo" if before.table.is_over and chance.random() < 0.5 else chance.choice(PATHS)
        status = host.send(path, **any_form(before, chance)).status_code
        night = host.night
        assert status == 303 or (status in (200, 400, 404, 409) and night == before)
        assert sum(night.table.nets.values()) == 0
        if status == 303:
            host.see(chance.choice(["", "", "/players", "/history"]))
            assert exchange.from_json(exchange.to_json(night, host.ledger)).change.entries == host.ledger
    assert night.version > 15
