"""The app's one live table: a camera feeds it, and any number of pages show it."""

import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from companion.live.latest import Latest
from companion.live.outlook import Outlook
from companion.live.saving import Saver
from companion.store.patience_games import PatienceGames
from companion.store.saved_game import SavedGame
from pyramid_core.patience import Rules
from pyramid_core.patience.follow.events import Event
from pyramid_core.patience.follow.follower import Follower
from pyramid_core.patience.move import Place
from vision.patience.live.tracker import Tracker
from vision.patience.photos import read_photo
from vision.pictures import Pixels
from vision.video.outlines import Outline
from vision.video.sources import Camera
from vision.video.stillness import shrunk

MOST_EVENTS_SHOWN = 40
SILENCE_SECONDS = 4  # before a browser's camera is said to have stopped
UNWATCHED_SECONDS = 30  # with no page open, before the computer's camera is switched off
NO_FRAMES = "The camera has stopped sending. The game is kept: wake its screen, or start it again."


@dataclass(frozen=True)
class Source:
    kind: Literal["browser", "computer", "photo"]
    trouble: str | None = None
    token: str = field(default_factory=secrets.token_hex)


@dataclass(frozen=True, kw_only=True)
class State:
    """All that a page shows, but for the picture."""

    rules: Rules
    source: Source | None = None
    outlook: Outlook | None = None
    game_id: int | None = None
    events: tuple[Event, ...] = ()
    """The latest first."""
    size: tuple[int, int] | None = None
    outlines: dict[Place, Outline] = field(default_factory=dict)
    advice: tuple[str, ...] = ()
    saving_trouble: str | None = None


class LiveTable:
    def __init__(self, games: PatienceGames) -> None:
        self._games = games
        self._lock = threading.Lock()
        self._source: Source | None = None
        self._heard_at = self._watched_at = time.monotonic()
        self._looked: Pixels | None = None
        self._take_up(Rules(), next(iter(games.unfinished(source="camera")), None))
        self.picture: Latest[Pixels | None] = Latest(None)
        self.state = Latest(self._state())

    # What the player asks for

    def start(self, rules: Rules, saved: SavedGame | None = None) -> None:
        """Follows a saved game, or else whatever is dealt under these rules."""
        with self._changing():
            self._take_up(rules, saved)

    def answer(self, answer: Callable[[Follower], list[Event]]) -> None:
        with self._changing():
            self._tell(self._tracker.release() + answer(self._tracker.follower))

    def keep_watching(self) -> None:
        """Every open page calls this every few seconds."""
        self._watched_at, source = time.monotonic(), self._source
        if source and source.kind == "browser" and self._watched_at - self._heard_at > SILENCE_SECONDS:
            self._report(source.token, NO_FRAMES)
        if self._lock.acquire(blocking=False):
            try:
                self._catch_up()
            finally:
                self._lock.release()

    # Cameras

    def use_browser(self) -> str:
        """Returns the token that the browser's frames must carry."""
        with self._changing():
            self._switch_to(source := Source("browser"))
        return source.token

    def stop_camera(self) -> None:
        with self._changing():
            self._switch_to(None)

    def is_camera(self, token: str) -> bool:
        source = self._source
        return source is not None and source.token == token

    def use_own_camera(self, open_camera: Callable[[], Camera]) -> None:
        self._watched_at = time.monotonic()
        with self._changing():
            self._switch_to(source := Source("computer"))
        threading.Thread(
            target=self._watch, args=(source.token, open_camera), name="live", daemon=True
        ).start()

    def take_photo(self, picture: Pixels) -> None:
        with self._changing():
            self._switch_to(Source("photo"))
            follower = self._tracker.follower
            photo = read_photo(picture, follower.rules, under_way=follower.position is not None)
            self._tell(follower.see(photo.view))
            self.picture.put(picture)

    def notice(self, token: str, small: Pixels) -> tuple[float, bool]:
        """Takes a frame's small copy. Returns the seconds until the next, and whether to send it whole."""
        self._heard_at = time.monotonic()
        self._report(token, None)
        if not self._lock.acquire(blocking=False):  # the frame would be stale by the time its turn came
            return self._tracker.pace, False
        try:
            tracker = self._tracker
            if not self.is_camera(token):
                return tracker.pace, False
            if events := tracker.notice(shrunk(small), self._heard_at):
                self._tell(events)
                self.state.put(self._state())
            shown = small if tracker.is_moving or self._looked is None else self._looked
            if shown is not self.picture.value and not tracker.wants_look:
                self.picture.put(shown)
            return tracker.pace, tracker.wants_look
        finally:
            self._lock.release()

    def look(self, token: str, frame: Pixels) -> None:
        with self._changing():
            if not self.is_camera(token):
                return
            self._looked = frame
            self.picture.put(frame)
            self._tell(self._tracker.look(frame))
            self._heard_at = time.monotonic()

    def _watch(self, token: str, open_camera: Callable[[], Camera]) -> None:
        try:
            with closing(open_camera()) as camera:
                while self.is_camera(token) and time.monotonic() - self._watched_at < UNWATCHED_SECONDS:
                    due = time.monotonic() + self._tracker.pace
                    if (frame := camera.next_frame()) is None:
                        self._report(token, camera.trouble)
                    elif self.notice(token, shrunk(frame.image))[1]:
                        self.look(token, frame.image)
                    time.sleep(max(0, due - time.monotonic()))
        finally:
            with self._changing():
                if self.is_camera(token):
                    self._switch_to(None)

    def _report(self, token: str, trouble: str | None) -> None:
        if (source := self._source) and source.token == token and source.trouble != trouble:
            with self._changing():
                if self._source is source:
                    self._source = replace(source, trouble=trouble)

    # With the lock held

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            self._catch_up()
            try:
                yield
            finally:
                self.state.put(self._state())

    def _catch_up(self) -> None:
        if (saved := self._saver.saved) and self._saver.is_out_of_date(saved):
            now = self._games.get(saved.id)
            self._take_up(saved.rules, None if now is None or now.ended else now)
            self.state.put(self._state())

    def _take_up(self, rules: Rules, saved: SavedGame | None) -> None:
        self._tracker = Tracker(Follower.from_game(saved.replay()) if saved else Follower(rules))
        self._saver = Saver(self._games, self._tracker.follower, saved)
        self._events: deque[Event] = deque(maxlen=MOST_EVENTS_SHOWN)

    def _switch_to(self, source: Source | None) -> None:
        self._source, self._looked, self._heard_at = source, None, time.monotonic()
        self._tracker.start_afresh()
        self.picture.put(None)

    def _tell(self, events: Sequence[Event]) -> None:
        if any(event.kind in ("deal", "join") for event in events):
            self._events.clear()
        self._events.extendleft(events)
        self._saver.keep()

    def _state(self) -> State:
        tracker, saver = self._tracker, self._saver
        return State(
            rules=tracker.follower.rules,
            source=self._source,
            outlook=Outlook.of(tracker.follower),
            game_id=saver.saved.id if saver.saved else None,
            events=tuple(self._events),
            size=tracker.size,
            outlines=tracker.observer.outlines,
            advice=tracker.observer.advice,
            saving_trouble=saver.trouble,
        )
