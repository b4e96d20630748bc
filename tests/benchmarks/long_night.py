"""How long a tap takes in a night of 2,000 hands, beside one of 20.

A tap is timed as a phone has it: the real server on loopback takes the form, writes it to disk, and then
sends the table's page. The two nights take turns, so that both meet the same load.
"""

import statistics
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path

from companion.night.state import Settings
from companion.store.database import Database
from companion.store.nights import Nights
from pyramid_core import poker
from pyramid_core.poker.actions import Paid, Winners
from tests.companion.night.host import winners
from tests.companion.server_process import ServerProcess

NAMES = ("Ann", "Bo", "Cy", "Di", "Eve", "Flo")
LENGTHS = (20, 2000)
TIMED_HANDS = 20
A_HAND = [
    *(("tap", {"do": word}) for word in ("deal", "check", "bet", "raise", "everyone-calls", "checks-down")),
    ("showdown", winners(*NAMES[:3])),
    ("undo", {}),
    ("showdown", winners(*NAMES[3:])),
]
LIMIT_MS, LIMIT_RATIO = 50, 1.2


def night_of(folder, hands):
    """Makes a night in a database of its own, and gives its version."""
    with closing(Database(folder)) as database, database.write():
        nights = Nights(database)
        night_id = nights.start(poker.Table.start(dict.fromkeys(NAMES, 1000)), Settings("bets", 1000))
        for version, winner in zip(range(1, hands + 1), cycle(NAMES)):
            actions = [Paid(dict.fromkeys(NAMES, 4)), Winners([[winner] * 3])]
            nights.change(night_id, version, lambda night, actions=actions: night.play(actions))
    return hands + 1


def timed_taps(server, version):
    with closing(server.connect()) as connection:
        for seen, (path, form) in enumerate(cycle(A_HAND), version):
            start = time.perf_counter()
            saved = server.ask(f"/poker/nights/1/{path}", {**form, "version": seen}, connection=connection)
            page = server.ask(saved.getheader("Location"), connection=connection)
            assert f'data-version="{seen + 1}"' in page.text
            yield 1000 * (time.perf_counter() - start)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(hands)) for hands in LENGTHS]
        versions = list(map(night_of, folders, LENGTHS))
        with ServerProcess(folders[0]) as short, ServerProcess(folders[1]) as long:
            turns = zip(timed_taps(short, versions[0]), timed_taps(long, versions[1]), strict=True)
            # The first hand only warms the templates up.
            pairs = [next(turns) for _ in range((TIMED_HANDS + 1) * len(A_HAND))][len(A_HAND) :]
    medians = []
    for hands, times in zip(LENGTHS, zip(*pairs, strict=True), strict=True):
        medians.append(statistics.median(times))
        slow = statistics.quantiles(times, n=20)[-1]
        print(
            f"{hands} hands: median {medians[-1]:.1f} ms, 95th percentile {slow:.1f} ms ({len(times)} taps)"
        )
    ratio = medians[1] / medians[0]
    print(f"The long night takes {ratio:.2f} times as long.")
    return 0 if medians[1] < LIMIT_MS and ratio < LIMIT_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
