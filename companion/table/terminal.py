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

from pyramid_core import InputError, patience
from pyramid_core.patience import Position, Rules
from pyramid_core.patience.follow import Follower, GameEvent
from pyramid_core.patience.move import Place, place_name
from vision.patience.live.tracker import Tracker
from vision.video.sources import STREAM_SCHEMES, Camera, CameraName, film_frames

ANSWERS = (
    "Enter carries on after a question. "
    "You can also type: 7.3 9d, waste 9d, 7.3 none, stock 12, empty, pass 2, hand, cleared, won, or undo."
)
COLOURS = {"foul": "red", "hint": "green"} | dict.fromkeys(("lost", "question", "camera", "advice"), "yellow")


class Commentary:
    def __init__(self, rules: Rules, *, hints: bool, as_json: bool) -> None:
        self.tracker = Tracker(Follower(rules))
        self.time = 0.0
        self._hints, self._as_json = hints, as_json
        self._advised: set[str] = set()
        self._hinted_at: object = None
        self._asked: object = None

    def tell(self, events: list[GameEvent]) -> None:
        follower = self.tracker.follower
        for event in events:
            self.say(event.kind, event.text, **_details(event, follower.position))
            if event.kind in ("deal", "join"):
                self._hinted_at = None
                self._draw(follower.position)
            elif event.kind == "over":
                self._review(follower)
        for advice in self.tracker.advice:
            if advice not in self._advised:
                self._advised.add(advice)
                self.say("advice", advice)
        if events and not self.tracker.is_holding_back:
            self._ask(follower, events)
            if self._hints:
                self._hint(follower)

    def take_answer(self, line: str) -> None:
        """Moves that were being held back are told too, even if the answer is refused."""
        events = self.tracker.release()
        try:
            events += answer(self.tracker.follower, line)
        except InputError as error:
            click.echo(str(error), err=True)
        self.tell(events)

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

    def _ask(self, follower: Follower, events: list[GameEvent]) -> None:
        question, asked = follower.question, self._asked
        self._asked = question and (question.kind, question.places)
        if question and self._asked != asked and question.event not in events:
            self.say("question", question.text, **_details(question.event, None))

    def _hint(self, follower: Follower) -> None:
        hint, why_not = follower.hint(), follower.why_no_hint()
        if (position := follower.position) is None:
            return
        turn = (
            position.score,
            [len(pile.cards) for pile in position.piles.values()],
            hint and hint.move,
            why_not,
        )
        if turn == self._hinted_at:
            return
        self._hinted_at = turn
        if why_not:
            self.say("advice", why_not)
        elif hint and hint.move:
            may_be_empty = hint.move.kind == "draw" and follower.stock_range[0] == 0
            text = (
                hint.reason
                + " The stock may have run out." * may_be_empty
                + " (An estimate.)" * hint.estimate
            )
            self.say("hint", text, hint=str(hint.move), estimate=hint.estimate)

    def _review(self, follower: Follower) -> None:
        game = follower.game()
        if self._hints and game and follower.is_whole and not game.is_won:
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
                commentary.take_answer(typed.get())
            time.sleep(max(0, due - time.monotonic()))


def answer(follower: Follower, line: str) -> list[GameEvent]:
    places: list[Place] = [*range(follower.rules.places), *(pile.name for pile in follower.rules.piles)]
    by_name = {place_name(place): place for place in places} | {"under": "under"}
    answers = {"": follower.carry_on, "hand": follower.excuse, "undo": follower.undo}
    match line.lower().split():
        case [] | ["hand" | "undo"] as words:
            return answers["".join(words)]()
        case ["cleared" | "won" as word]:
            return follower.clear(every_card=word == "won" and follower.rules.goal == "all")
        case ["empty"] | ["stock", "empty"]:
            return follower.count_stock(0)
        case ["stock", size] if re.fullmatch("[0-9]{1,3}", size):
            return follower.count_stock(int(size))
        case ["pass", number] if re.fullmatch("[0-9]{1,3}", number):
            return follower.set_pass(int(number))
        case [place, card] if place in by_name:
            return follower.correct(by_name[place], None if card in ("none", "empty") else card)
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
    try:
        for frame in film_frames(path):
            commentary.time = frame.time
            commentary.tell(tracker.feed(frame))
    finally:  # what came before a cut still counts
        commentary.tell(tracker.release())
    if tracker.follower.position is None:
        raise InputError(f"No pyramid could be made out in {path.name}.")


def _details(event: GameEvent, position: Position | None) -> dict[str, object]:
    if event.move is None:
        if event.kind in ("deal", "join") and position:
            return {"position": position.one_line()}
        return {"places": list(map(place_name, event.places))} if event.places else {}
    if event.move.kind != "draw":
        return {"move": str(event.move), "seen": event.seen}
    return {"move": "draw", "card": " ".join(map(str, event.move.cards)) or None, "seen": event.seen}
