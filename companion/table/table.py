"""The one owner of a followed game. Photos, a camera and taps feed it, and any number of pages show it."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING, Generic, Literal, TypeAlias, TypeVar

from companion.store.database import Database
from companion.store.saved_game import ChosenRules, SavedGame
from companion.table.outlook import Outlook
from companion.table.photos import Crop, Shot
from companion.table.saving import Saver
from pyramid_core import InputError
from pyramid_core.patience import Game, Judgement, Position, Rules
from pyramid_core.patience.follow import Follower
from pyramid_core.patience.move import Place

if TYPE_CHECKING:  # Taps alone need no OpenCV.
    from vision import PatienceTable
    from vision.patience.live.tracker import Tracker
    from vision.pictures import Pixels
    from vision.video.sources import Camera

SILENCE_SECONDS = 4  # before a browser's camera is said to have stopped
UNWATCHED_SECONDS = 30  # with no page open, before the computer's camera is switched off
NO_FRAMES = "The camera has stopped sending. The game is kept: wake its screen, or start it again."

T = TypeVar("T")
FeedKind: TypeAlias = Literal["browser", "window", "computer"]
Subject: TypeAlias = SavedGame | ChosenRules | None
"""What a page is about: a saved game, a new one under these rules, or else whatever is on the table."""
ReadShot: TypeAlias = "Callable[[Rules, Position | None, PatienceTable | None], Shot]"


class MovedOnError(Exception):
    """The player was answering about a moment of the game that has passed."""


@dataclass(frozen=True)
class Feed:
    """Where the frames come from: a browser's camera or shared window, or the computer's camera."""

    kind: FeedKind
    trouble: str | None = None
    token: str = field(default_factory=secrets.token_hex)


@dataclass(frozen=True, kw_only=True)
class TableState:
    """All that a page shows, but for the picture's pixels."""

    chosen: ChosenRules
    revision: int
    """An answer carries the one that its page showed."""
    outlook: Outlook | None
    saved: SavedGame | None
    saving_trouble: str | None = None
    series_question: str | None = None
    left_behind: SavedGame | None = None
    is_on_the_table: bool = False
    sitting: str = ""
    """Changes when the table turns to another game or camera, which every open page then follows."""
    feed: Feed | None = None
    photo: Shot | None = None
    """The last one, until a move is made."""
    crop: Crop | None = None
    outlines: Mapping[Place, object] = field(default_factory=dict)
    """Each place's four corners in the photo or the frame."""
    advice: tuple[str, ...] = ()
    news: str = ""


class Latest(Generic[T]):
    """A value that one thread replaces and others wait for. A slow reader skips to the newest."""

    def __init__(self, value: T) -> None:
        self.now = secrets.randbits(40), value
        """With its version, which is such that none from before a restart is taken for current."""
        self._changed = threading.Condition()

    def put(self, value: T) -> None:
        with self._changed:
            self.now = self.now[0] + 1, value
            self._changed.notify_all()

    def after(self, version: int | None, timeout: float) -> tuple[int, T] | None:
        """The version and the value, as soon as they differ from `version`; None if they do not in time."""
        with self._changed:
            return self.now if self._changed.wait_for(lambda: self.now[0] != version, timeout) else None


class FollowedTable:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._saver = Saver.resume(database)
        self._sitting, self._news = secrets.token_hex(4), ""
        self._feed: Feed | None = None
        self._tracker: Tracker | None = None
        self._heard_at = self._watched_at = time.monotonic()
        self._looked: Pixels | None = None
        self._photo: Shot | None = None
        self._last_read: PatienceTable | None = None
        self.frame: Latest[Pixels | None] = Latest(None)
        self.state = Latest(self._state())

    def state_of(self, subject: Subject) -> tuple[int, TableState]:
        """With the table's version. To look at another game changes nothing."""
        self.keep_watching()
        version, state = self.state.now
        if not self._is_on_the_table(subject):
            state = replace(_state_of(self._saver_of(subject)), sitting=state.sitting)
        return version, state

    def keep_watching(self) -> None:
        """Every open page calls this every few seconds."""
        self._watched_at, feed = time.monotonic(), self._feed
        if feed and feed.kind != "computer" and self._watched_at - self._heard_at > SILENCE_SECONDS:
            self._report(feed.token, NO_FRAMES)
        if self._saver.is_out_of_date():
            with self._changing():
                pass

    # What the player does. To act on a game that is not on the table puts it there, and the last stays saved.

    def turn_to(self, subject: Subject) -> None:
        with self._changing():
            self._turn_to(self._saver_of(subject))

    def begin(self, game: Game, preset: str) -> None:
        """From typed cards, which are saved at once. Sent twice, they are still one game."""
        with self._changing():
            now = self._saver
            if now.is_ended or now.follower.has_moves or now.follower.position != game.position:
                self._turn_to(Saver(self._database, Follower.from_game(game), preset))
            self._saver.keep(at_once=True)

    def tell(self, subject: Subject, revision: int | None, action: Callable[[Saver], object]) -> None:
        """Passes the player's word on, if the game is still as their page showed it."""
        with self._changing():
            saver = self._as_shown(subject, revision)
            follower = saver.follower
            swaps, moves = follower.swaps, _moves(follower)
            if self._tracker:
                self._tracker.release()
            action(saver)
            self._turn_to(saver)
            self._news = ""
            if _moves(follower) != moves or follower.position is None:
                self._photo = None
            if self._tracker and follower.swaps != swaps:
                self._tracker.start_afresh()

    def why_not(self, subject: Subject, revision: int | None, move: str) -> Judgement:
        with self._lock:
            return self._as_shown(subject, revision).follower.why_not(move)

    def take_photo(self, subject: Subject, read: ReadShot, *, insist: bool, in_series: bool = True) -> None:
        """A photo that is refused changes nothing, and none stops a camera."""
        with self._changing():
            saver = self._saver_of(subject)
            if saver.is_ended:
                saver = self._saver_of(ChosenRules.of(saver.follower.rules, saver.preset))
            follower, is_same_game = saver.follower, saver is self._saver
            rules, position, earlier = (
                follower.rules,
                follower.position,
                self._last_read if is_same_game else None,
            )
        shot = read(rules, position, earlier)  # Taps and frames do not wait for this.
        with self._changing():
            if follower.rules != rules or (is_same_game and saver is not self._saver):
                raise MovedOnError
            events = shot.show_to(follower, insist=insist)
            saver.in_series &= in_series
            self._turn_to(saver, at_once=not in_series and follower.rules.for_score)
            self._last_read = shot.table or self._last_read
            told = [event.text for event in events if event.kind in ("catch-up", "correction", "undo")]
            self._news = " ".join(told) if events else "Nothing new shows in that picture."
            if self._feed is None or self._feed.trouble:
                self._photo = shot.named_for(follower)

    # Cameras

    def use_browser(self, kind: FeedKind = "browser") -> str:
        """Returns the token that the browser's frames must carry."""
        self._switch_to(feed := Feed(kind))
        return feed.token

    def use_own_camera(self, open_camera: Callable[[], Camera]) -> None:
        self._watched_at = time.monotonic()
        self._switch_to(feed := Feed("computer"))
        threading.Thread(target=self._watch, args=(feed.token, open_camera), name="live", daemon=True).start()

    def stop_camera(self) -> None:
        self._switch_to(None)

    def is_camera(self, token: str) -> bool:
        feed = self._feed
        return feed is not None and feed.token == token

    def notice(self, token: str, small: Pixels) -> tuple[float, bool]:
        """Takes a frame's small copy. Returns the seconds until the next, and whether to send it whole."""
        from vision.patience.live.tracker import BUSY_PACE
        from vision.video.stillness import shrunk

        self._heard_at = time.monotonic()
        self._report(token, None)
        if not self._lock.acquire(blocking=False):  # the frame would be stale by the time its turn came
            return BUSY_PACE, False
        try:
            if not (self.is_camera(token) and (tracker := self._tracker)):
                return BUSY_PACE, False
            if tracker.notice(shrunk(small), self._heard_at):
                self._keep_what_was_seen()
                self.state.put(self._state())
            shown = small if tracker.is_moving or self._looked is None else self._looked
            if shown is not self.frame.now[1] and not tracker.wants_look:
                self.frame.put(shown)
            return tracker.pace, tracker.wants_look
        finally:
            self._lock.release()

    def look(self, token: str, frame: Pixels) -> None:
        with self._changing():
            if self.is_camera(token) and self._tracker:
                self._looked = frame
                self.frame.put(frame)
                self._tracker.look(frame)
                self._keep_what_was_seen()
                self._heard_at = time.monotonic()

    def _watch(self, token: str, open_camera: Callable[[], Camera]) -> None:
        from vision.video.stillness import shrunk

        try:
            with closing(open_camera()) as camera:
                while self.is_camera(token) and time.monotonic() - self._watched_at < UNWATCHED_SECONDS:
                    began, pace = time.monotonic(), 0.1
                    if (frame := camera.next_frame()) is None:
                        self._report(token, camera.trouble)
                    else:
                        pace, wants_look = self.notice(token, shrunk(frame.image))
                        if wants_look:
                            self.look(token, frame.image)
                    time.sleep(max(0, began + pace - time.monotonic()))
        finally:
            if self.is_camera(token):
                self._switch_to(None)

    def _report(self, token: str, trouble: str | None) -> None:
        if (feed := self._feed) and feed.token == token and feed.trouble != trouble:
            with self._changing():
                if self._feed is feed:
                    self._feed = replace(feed, trouble=trouble)
                    self._photo = self._photo if trouble else None

    def _switch_to(self, feed: Feed | None) -> None:
        with self._changing():
            self._feed, self._looked, self._heard_at = feed, None, time.monotonic()
            self._tracker = _tracker_of(self._saver.follower) if feed else None
            self._photo, self._sitting, self._news = None, secrets.token_hex(4), ""
            self.frame.put(None)

    # With the lock held

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            if self._saver.is_out_of_date():
                self._take_up(Saver.resume(self._database))
            try:
                yield
            finally:
                self.state.put(self._state())

    def _is_on_the_table(self, subject: Subject) -> bool:
        saved = self._saver.saved
        return subject is None or (
            isinstance(subject, SavedGame) and saved is not None and saved.id == subject.id
        )

    def _saver_of(self, subject: Subject) -> Saver:
        if subject is None or self._is_on_the_table(subject):
            return self._saver
        if isinstance(subject, SavedGame):
            return Saver.of_game(self._database, subject)
        return Saver(self._database, Follower(subject.rules), subject.preset)

    def _as_shown(self, subject: Subject, revision: int | None) -> Saver:
        saver = self._saver_of(subject)
        if revision != saver.revision:
            raise MovedOnError
        if saver.is_ended:
            raise InputError("That game has been ended.")
        return saver

    def _turn_to(self, saver: Saver, *, at_once: bool = False) -> None:
        if saver is not self._saver:
            saver.left_behind = self._saver.leave()
            self._take_up(saver)
        saver.keep(at_once=at_once)

    def _take_up(self, saver: Saver) -> None:
        self._saver, self._photo, self._last_read = saver, None, None
        self._sitting, self._news = secrets.token_hex(4), ""
        self._tracker = _tracker_of(saver.follower) if self._feed else None

    def _keep_what_was_seen(self) -> None:
        story = self._saver.follower.story
        self._saver.source, self._news = "camera", story[-1].text if len(story) > 1 else ""
        self.state.put(self._state())  # The hint does not wait for the disk.
        self._saver.keep()

    def _state(self) -> TableState:
        state = _state_of(self._saver)
        state = replace(state, is_on_the_table=True, sitting=self._sitting, news=self._news)
        if photo := self._photo:
            return replace(state, photo=photo, crop=photo.crop, outlines=photo.outlines, advice=photo.advice)
        if (seen := self._tracker) is None:
            return state
        crop = Crop(0, 0, *seen.size) if seen.size else None
        return replace(state, feed=self._feed, crop=crop, outlines=seen.outlines, advice=seen.advice)


def _state_of(saver: Saver) -> TableState:
    # The camera's follower goes on after a game is ended, so as to notice the next deal.
    follower = saver.saved.follow() if saver.saved and saver.is_ended else saver.follower
    return TableState(
        chosen=ChosenRules.of(follower.rules, saver.preset),
        revision=saver.revision,
        outlook=Outlook.of(follower, is_ended=saver.is_ended),
        saved=saver.saved,
        saving_trouble=saver.trouble,
        series_question=saver.series_question,
        left_behind=saver.left_behind,
    )


def _moves(follower: Follower) -> int:
    return sum(event.kind in ("move", "catch-up") for event in follower.story)


def _tracker_of(follower: Follower) -> Tracker:
    import_module("vision")  # Threads that enter the package by different modules can deadlock.
    from vision.patience.live.tracker import Tracker

    return Tracker(follower)
