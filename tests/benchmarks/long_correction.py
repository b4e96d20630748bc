"""What it costs to correct the first hand of a long night, in which every bet was entered.

Usage: python -m tests.benchmarks.long_correction [HANDS]
"""

import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace

from companion.night.ledger import Entry
from companion.night.state import NightChange, Settings
from companion.store.database import Database
from companion.store.nights import Nights
from companion.web import create_app
from pyramid_core import poker
from pyramid_core.poker.actions import Bet, Deal, Winners
from tests.companion.night.host import Host, numbered, winners

NAMES = ("Ann", "Bo", "Cy", "Di", "Eve", "Flo")
LIMIT_SECONDS = 2


def orbit(table):
    """A hand for each dealer, who wins it, so that the stacks come back to where they were."""
    for _ in NAMES:
        game = poker.Game(table)
        game.play(Deal())
        while game.hand.phase == "bet":
            game.play(Bet(game.hand.turn))
            game.play(*game.hand.everyone_calls())
        game.play(Winners([[table.dealer] * 3]))
        yield Entry.of(table, game.actions)
        table = game.table


def long_night(database, hands):
    nights, table = Nights(database), poker.Table.start(dict.fromkeys(NAMES, 1000))
    night_id, six = nights.start(table, Settings("bets", 1000)), list(orbit(table))
    entries = [
        replace(six[hand % 6], table=replace(six[hand % 6].table, hands_played=hand + 1))
        for hand in range(hands)
    ]
    nights.change(night_id, 1, lambda _: NightChange("Played.", entries))
    return f"/poker/nights/{night_id}"


def megabytes(database):
    with database.read() as sql:
        return (
            sql.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[
                0
            ]
            / 1e6
        )


def main(hands=5000):
    with tempfile.TemporaryDirectory() as folder, closing(Database(folder)) as database:
        host = Host(create_app(database).test_client(), database, long_night(database, hands))
        size, seconds = megabytes(database), []
        for step, winner, more in (
            ("Preview", "Ann", {"preview": "on"}),
            ("Save", "Ann", {}),
            ("Save another", "Bo", {}),
        ):
            start = time.process_time()
            answer = host.send("hands/1", **numbered("paid", "6" * len(NAMES)), **winners(winner), **more)
            assert answer.status_code in (200, 303), answer.text
            seconds.append(time.process_time() - start)
            print(f"{step}: {seconds[-1]:.2f} s of CPU, and {megabytes(database) - size:.2f} MB more")
            size = megabytes(database)
    return 0 if max(seconds) < LIMIT_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
