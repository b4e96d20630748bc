"""What a programmer feels around the solver: a loop of moves, a batch of games, and a large file of deals.

Run as `python -m tests.benchmarks.from_python [DEALS]`. The memory figure needs Linux.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from pyramid_core import patience


def microseconds(work):
    """CPU time for each of the things that `work` counts."""
    began = time.process_time()
    count = work()
    return 1e6 * (time.process_time() - began) / count


def loop_of_moves(deals):
    moves = 0
    for deal in deals:
        game = patience.Game(deal)
        while legal := game.legal_moves():
            game.play(legal[0])
            moves += 1
    return moves


def batch_of_games(decks):
    batch, moves = patience.GameBatch(decks, "relaxed"), 0
    while (playing := (legal := batch.legal_moves()).any(axis=1)).any():
        batch.step(np.where(playing, legal.argmax(axis=1), -1))
        moves += int(playing.sum())
    return moves


def command_on_a_file(count):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "deals.txt")
        with path.open("w") as file:
            file.writelines(f"{patience.numbered_deal(number)}\n" for number in range(1, count + 1))
        command = [Path(sys.executable).with_name("pyramid-cards"), "solve", path, "--json", "--workers", "1"]
        began = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as solver:
            json.loads(solver.stdout.readline())
            first_line = time.monotonic() - began
            for number, _ in enumerate(solver.stdout, 2):
                if number == count - 1000:  # while the pipe still holds it up
                    status = Path(f"/proc/{solver.pid}/status").read_text()
        spent = 1e6 * sum(os.times()[2:4]) / count
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1000
    decks = patience.numbered_decks(range(1, count + 1))
    search = microseconds(lambda: len(patience.solve_array(decks, workers=1)))
    print(f"solve --json on {count:,} deals in rows: first line after {first_line:.2f} s, peak {peak:.0f} MB")
    print(f"  {spent:.0f} µs a deal, of which the search takes {search:.0f}")


def main(count=100_000):
    deals = [patience.numbered_deal(number, "relaxed") for number in range(1, 2001)]
    decks = patience.numbered_decks(range(1, 2001))
    print(f"legal_moves and play: {microseconds(lambda: loop_of_moves(deals)):.2f} µs a move")
    print(f"hash: {microseconds(lambda: len([hash(deal) for deal in deals * 50])):.2f} µs a position")
    print(f"GameBatch: {microseconds(lambda: batch_of_games(decks)):.2f} µs a move")
    command_on_a_file(max(count, 2000))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
