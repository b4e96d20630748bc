"""Follows a game in the terminal: a line for each event, and the player's typed answers."""

import json
import re
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from queue import SimpleQueue

import click

from companion.live.outlook import Outlook
from pyramid_core import InputError, patience
from pyramid_core.cards import parse_card
from pyramid_core.patience import Position, Rules
from pyramid_core.patience.follow.events import Event
from pyramid_core.patience.follow.follower import Follower
from pyramid_core.patience.move import Place, place_name
from vision.patience.live.tracker import Tracker
from vision.video.sources import STREAM_SCHEMES, Camera, CameraName, film_frames

ANSWERS = "Enter carries on after a question. You can also type: empty, hand, 7.3 9d, or waste 9d."
COLOURS = {"foul": "red", "lost": "yellow", "camera": "yellow", "advice": "yellow", "hint": "green"}


class Commentary:
    def __init__(self, rules: Rules, *, hints: bool, as_json: bool) -> None:
        self.tracker = Tracker(rules)
        self.time = 0.0
        self._hints, self._as_json = hints, as_json
        self._advised: set[str] = set()
        self._hinted_at: tuple[int, ...] | None = None

    def tell(self, events: list[Event]) -> None:
        follower = self.tracker.follower
        for event in events:
            self.say(event.kind, event.text, **_details(event, follower.position))
            if event.kind in ("deal", "join"):
                self._hinted_at = None
                self._draw(follower.position)
            elif event.kind == "over":
                self._review(follower)
        for advice in self.tracker.observer.advice:
            if advice not in self._advised:
                self._advised.add(advice)
                self.say("advice", advice)
        if events and self._hints and not self.tracker.debouncer.are_held:
            self._hint(Outlook.of(follower))

    def say(self, kind: str, text: str, **details: object) -> None:
        if self._as_json:
            click.echo(json.dumps({"time": round(self.time, 2), "event": kind, **details, "text": text}))
        else:
            minutes, seconds = divmod(int(self.time), 60)
            start = "       Hint:" if kind == "hint" else f"{minutes:2}:{seconds:02} "
            click.echo(f"{start} {click.style(text, fg=COLOURS.get(kind))}")

    def _draw(self, position: Position | None) -> None:
        if not self._as_json:
            click.echo(f"\n{position}\n")

    def _hint(self, outlook: Outlook | None) -> None:
        if outlook is None:
            return
        position, hint = outlook.position, outlook.hint
        turn = (position.score, len(position.stock), len(position.waste), hint is None)
        if turn == self._hinted_at:
            return
        self._hinted_at = turn
        if outlook.why_no_hint:
            self.say("advice", outlook.why_no_hint)
        elif hint and hint.move:
            may_be_empty = hint.move.kind == "draw" and outlook.stock_may_be_empty
            self.say("hint", hint.reason + " The stock may have run out." * may_be_empty, hint=str(hint.move))

    def _review(self, follower: Follower) -> None:
        game = follower.game()
        if self._hints and game and not game.is_won:
            with suppress(InputError):  # too few of its cards were seen
                self.say("review", patience.review(game).summary)


def watch(source: str, commentary: Commentary) -> None:
    with suppress(KeyboardInterrupt):
        if re.fullmatch("[0-9]{1,3}", source):
            watch_camera(Camera(int(source)), commentary)
        elif source.lower().startswith(STREAM_SCHEMES):
            watch_camera(Camera(source), commentary)
        else:
            _watch_film(Path(source), commentary)


def camera_line(camera: CameraName, *, as_json: bool) -> str:
    number, name = camera
    return json.dumps({"camera": number, "name": name}) if as_json else f"{number}  {name}"


def watch_camera(camera: Camera, commentary: Commentary) -> None:
    """Runs until it is interrupted."""
    tracker, began, trouble = commentary.tracker, time.monotonic(), None
    typed: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_read_lines, args=(typed,), daemon=True).start()
    click.echo(f"Watching. Ctrl-C stops. {ANSWERS}", err=True)
    with closing(camera):
        while True:
            due, frame = time.monotonic() + tracker.pace, camera.next_frame()
            commentary.time = time.monotonic() - began
            if trouble != (trouble := None if frame else camera.trouble or trouble):
                commentary.say("camera", trouble or "The camera is working.")
            commentary.tell(tracker.feed(frame) if frame else [])
            while not typed.empty():
                try:
                    commentary.tell(tracker.debouncer.release() + answer(tracker.follower, typed.get()))
                except InputError as error:
                    click.echo(str(error), err=True)
            time.sleep(max(0, due - time.monotonic()))


def answer(follower: Follower, line: str) -> list[Event]:
    places: list[Place] = [*range(follower.rules.places), "waste", "stock"]
    by_name = {place_name(place): place for place in places}
    match line.lower().split():
        case []:
            return follower.carry_on()
        case ["empty"]:
            return follower.stock_is_empty()
        case ["hand"]:
            return follower.excuse()
        case [place, card] if place in by_name:
            return follower.correct(by_name[place], parse_card(card))
    raise InputError(ANSWERS)


def _read_lines(typed: SimpleQueue[str]) -> None:
    # Unbuffered, since Python aborts at exit if a thread is still waiting on the buffered input.
    with (
        suppress(OSError, ValueError, AttributeError),
        open(sys.stdin.fileno(), "rb", 0, closefd=False) as keys,
    ):
        while line := keys.readline(200):
            typed.put(line.decode(errors="replace"))


def _watch_film(path: Path, commentary: Commentary) -> None:
    tracker = commentary.tracker
    for frame in film_frames(path):
        commentary.time = frame.time
        commentary.tell(tracker.feed(frame))
    commentary.tell(tracker.debouncer.release())
    if tracker.follower.position is None:
        raise InputError(f"No pyramid could be made out in {path.name}.")


def _details(event: Event, position: Position | None) -> dict[str, object]:
    if event.move is None:
        if event.kind in ("deal", "join") and position:
            return {"position": position.one_line()}
        return {"places": list(map(place_name, event.places))} if event.places else {}
    if event.move.kind != "draw":
        return {"move": str(event.move), "seen": event.seen}
    return {"move": "draw", "card": next(map(str, event.move.cards), None), "seen": event.seen}
