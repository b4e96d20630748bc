"""The live table at 1080p, on rendered frames: how soon a hint follows the hand, idle CPU, and memory.

Frames are already decoded, as the camera's own cost depends on the device. That of decoding Motion JPEG is
measured beside them. Work is counted in CPU time, so that a busy machine gives the same figures.
"""

import itertools
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import click
import cv2
import numpy as np

from companion.store.database import Database
from companion.table import table as live
from pyramid_core import patience
from tests.vision.filming import Film
from tests.vision.staging import jpeg
from vision.video.stillness import shrunk

FULL_HD = (1920, 1080)


class Rig:
    """Feeds the app's live table as its camera thread does, on a clock that skips the waiting."""

    def __init__(self, folder):
        self.now = 0.0
        live.time = self
        self.table = live.FollowedTable(Database(folder))
        self.token = self.table.use_browser()
        self.pace, self.published = 0.0, []
        put = self.table.state.put
        self.table.state.put = lambda state: (put(state), self.published.append(time.process_time()))

    def monotonic(self):
        return self.now

    def show(self, pictures, seconds, until=lambda: False):
        """Returns the seconds that went by, up to the last frame's first news, and the CPU time spent."""
        began, cpu = self.now, time.process_time()
        frames = itertools.cycle(pictures)
        while True:
            picture, started = next(frames), time.process_time()
            self.published.clear()
            self.pace, wants_whole = self.table.notice(self.token, shrunk(picture))
            if wants_whole:
                self.table.look(self.token, picture)
            work = time.process_time() - started
            if until() or self.now >= began + seconds:
                work = self.published[0] - started if self.published else work
                return self.now + work - began, time.process_time() - cpu
            self.now += max(self.pace, work)

    def hints_at(self, position):
        outlook = self.table.state.now[1].outlook
        followed = outlook and outlook.hint and outlook.position
        return followed and (followed.score, followed.waste_top) == (position.score, position.waste_top)


def megabytes():
    return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def filmed_game(moves):
    """For each move: the hand at work, the table after it, and the position."""
    film = Film(patience.numbered_deal(30), size=FULL_HD)
    scenes = [(film.picture(hand=(0, 2)), film.picture(), film.position)]
    for move in patience.solve(film.position).moves[:moves]:
        scenes.append((film.hurry(move).cut()[0].image, film.picture(), film.position))
    return scenes


@click.command()
@click.option("--minutes", default=60, show_default=True, help="Of frames, for the memory.")
def main(minutes):
    scenes, noise = filmed_game(30), np.random.default_rng(0).integers(0, 5, (*FULL_HD[::-1], 3), np.uint8)
    with tempfile.TemporaryDirectory() as folder:
        rig, delays, memory = Rig(Path(folder)), [], []
        while rig.now < 60 * minutes:
            for number, (hand, clear, position) in enumerate(scenes):
                rig.show([hand], 0.5)
                rig.now += (waited := rig.pace)  # the hand leaves just after a frame, at the worst moment
                delay, _ = rig.show([clear], 3, until=lambda position=position: rig.hints_at(position))
                delays += [delay + waited] * (number > 0)
                rig.show([clear, cv2.add(clear, noise)], 6)
            memory.append(megabytes())
        seconds, cpu = rig.show([clear, cv2.add(clear, noise)], 60)
    encoded, began = np.frombuffer(jpeg(clear), np.uint8), time.process_time()
    for _ in range(20):
        cv2.imdecode(encoded, cv2.IMREAD_COLOR)
    decoding = (time.process_time() - began) / 20 / rig.pace

    median, worst, idle = 1000 * statistics.median(delays), 1000 * max(delays), cpu / seconds + decoding
    print(f"hand gone to hint: {median:.0f} ms (median of {len(delays)} moves), {worst:.0f} ms at worst")
    print(f"nothing moving: {idle:.1%} of a core, of which {decoding:.1%} is decoding")
    print(f"memory after each game, over {minutes} minutes: {' '.join(f'{each:.0f}' for each in memory)} MB")
    sys.exit(worst > 500 or idle > 0.2 or memory[-1] > 1.1 * memory[min(1, len(memory) - 1)])


if __name__ == "__main__":
    main()
