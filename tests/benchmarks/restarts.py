"""Restarts the table at every second of some films, and counts what comes of each run.

    python -m tests.benchmarks.restarts FILMS.jsonl... [--every N] [--only NAME]

Each line of a list has a film's `file`, beside the list, and its `rules`, `deck` and `moves`.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from pyramid_core.patience import Game
from tests.vision.restarts import restarts
from vision.video.sources import film_frames

GAPS = 1, 4, 15  # seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="seconds between restarts")
    parser.add_argument("--only", default="", help="part of a film's name")
    options, total = parser.parse_args(), Counter()
    for path in options.lists:
        for film in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if "moves" in film and options.only in film["file"]:
                game, outcomes = Game(film["deck"], film["rules"]), Counter()
                for move in film["moves"]:
                    game.play(move)
                for run in restarts(film_frames(path.parent / film["file"]), game, GAPS, every=options.every):
                    outcomes[run.outcome] += 1
                    if run.detail:
                        print(f"  off from {run.stopped_at} to {run.back_at} s: {run.outcome}: {run.detail}")
                print(film["file"], dict(outcomes), flush=True)
                total += outcomes
    print(f"{total.total()} runs: {dict(total)}")


if __name__ == "__main__":
    main()
