"""How often the reader is right on real screens: AisleRiot's two Pyramid games, from deal to end.

It needs Debian's `aisleriot`, `gnome-cards-data`, `xvfb` and `xdotool`. The games are played here, and a few
lines of Scheme have AisleRiot lay each position in its own slots, so the truth is known exactly.
"""

import os
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path

import click
import numpy as np
from PIL import ImageGrab

from pyramid_core.cards import SUITS
from pyramid_core.patience import UNKNOWN, Game, solve
from tests.vision.random_tables import print_verdicts, verdict
from tests.vision.staging import shuffled

GAMES = {"thirteen": "standard,face_down", "treize": "standard"}
# Training drew on the glyphs, pips and courts of the second group. It never saw a screen of either.
THEMES = {
    "unseen packs": ("bonded", "tango", "ornamental", "simplistic"),
    "packs used in training": ("anglo", "bellot", "gnomangelo_bitmap", "paris"),
}
WINDOWS = (800, 600), (1280, 960), (1800, 1000)
_DESKTOP = "1920x1080x24"
_SCHEME = """
(primitive-load-path "{game}")
(define positions '({positions}))
(define (lay-the-next)
  (let ((size (new-game)))
    (for-each set-cards! (iota (length (car positions))) (car positions))
    (set! positions (cdr positions))
    size))
(define (no . ignored) #f)
(define (yes . ignored) #t)
(set-features droppable-feature)
(set-lambda lay-the-next no no no no yes no no no no no no)
"""


def positions_of(rules, seed, count):
    """Evenly through the winning of a deal, for as long as any of the pyramid is left."""
    deals = (Game(shuffled([seed, attempt]), rules).position for attempt in range(1000))
    line = [next(deal for deal in deals if solve(deal).winnable)]
    for move in solve(line[0]).moves:
        line.append(line[-1].apply(move))
    line = [position for position in line if position.pyramid[0]]
    return [line[round(at)] for at in np.linspace(0, len(line) - 1, count)]


def _slots(game, position):
    def slot(cards, is_up):
        up = "#t" if is_up else "#f"
        return "({})".format(" ".join(f"({c.rank} {SUITS.index(c.suit)} {up})" for c in cards[::-1]))

    waste = position.waste
    wastes = [waste[:1], waste[1:]] if game == "treize" else [waste]
    places = zip(position.pyramid, position.view().pyramid, strict=True)
    slots = [slot(position.stock, False), *(slot(cards, True) for cards in wastes)]
    slots += [slot([card] if card else [], shown is not UNKNOWN) for card, shown in places]
    return f"({' '.join(slots)})"


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def _settled(display, before):
    """The desktop, once it differs from `before` and has stopped changing. The clock's corner may tick."""
    last = before
    for _ in range(60):
        time.sleep(0.5)
        now = np.array(ImageGrab.grab(xdisplay=display))[..., ::-1]
        is_drawn = (now[200:560:8, ::8].min(2) > 180).sum() > 20  # cards, below the bars
        if is_drawn and (now != before).mean() > 1e-3 > 10 * (now != last).mean():
            return now
        last = now
    raise TimeoutError("AisleRiot drew nothing new")


def screenshots(game, theme, size, positions):
    """One of each position: of the window alone and of the whole desktop, in turn."""
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        script = _SCHEME.format(game=game, positions=" ".join(_slots(game, each) for each in positions))
        (home / "staged.scm").write_text(script)
        (home / "gnome-games").mkdir()
        (home / "gnome-games/aisleriot").write_text(
            f"[Aisleriot Config]\nTheme={theme}.svgz\nShowToolbar=true\nShowStatusbar=true\n"
        )
        xvfb = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", _DESKTOP]
        display = f":{int(stack.enter_context(_running(xvfb, stdout=subprocess.PIPE)).stdout.readline())}"
        env = os.environ | dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "GUILE_LOAD_PATH"), str(home))
        env |= {"DISPLAY": display, "GSETTINGS_BACKEND": "memory", "GUILE_AUTO_COMPILE": "0"}
        env |= {"NO_AT_BRIDGE": "1", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        stack.enter_context(_running(["/usr/games/sol", "--variation", "staged"], env=env))

        window = "search --sync --onlyvisible --class sol windowmove 60 40 windowsize --sync {} {}"
        desktop = 0
        for number in range(len(positions)):
            words = "mousemove 200 200 key ctrl+n" if number else window.format(*size)
            subprocess.run(["xdotool", *words.split()], env=env, check=True, timeout=60)
            desktop = _settled(display, desktop)
            yield desktop if number % 2 else desktop[40:, 60:][: size[1], : size[0]]


def sittings(first_seed, count):
    for group, themes in THEMES.items():
        for seed, (theme, game) in enumerate(product(themes, GAMES), first_seed):
            yield group, game, theme, WINDOWS[seed % len(WINDOWS)], positions_of(GAMES[game], seed, count)


@click.command()
@click.option("--positions", "count", default=6, show_default=True, help="How many from each game.")
@click.option("--first-seed", default=1, show_default=True)
def main(count, first_seed):
    verdicts = {group: {} for group in THEMES}
    for group, game, theme, size, positions in sittings(first_seed, count):
        for number, picture in enumerate(screenshots(game, theme, size, positions)):
            verdicts[group][f"{game} {theme} {size[0]} #{number}"] = verdict(picture, positions[number])
    for group, each in verdicts.items():
        print_verdicts(group, each)


if __name__ == "__main__":
    main()
