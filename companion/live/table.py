"""The app's one live table: a camera feeds it, and any number of pages show it."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

from companion.live.latest import Latest
from companion.live.outlook import Outlook
from companion.live.photos import Shot, read_shot
from companion.live.saving import Saver
from companion.live.state import MovedOnError, Source, SourceKind, State
from companion.store.database import Database
from companion.store.saved_game import ChosenRules, SavedGame
from pyramid_core.patience import Judgement
from pyramid_core.patience.follow import Follower, GameEvent
from vision.patience.live.tracker import Tracker
from vision.pictures import Pixels
from vision.video.sources import Camera
from vision.video.stillness import shrunk

SILENCE_SECONDS = 4  # before a browser's camera is said to have stopped
UNWATCHED_SECONDS = 30  # with no page open, before the computer's camera is switched off
NO_FRAMES = "The camera has stopped sending. The game is kept: wake its screen, or start it again."


class LiveTable:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._source: Source | None = None
        self._heard_at = self._watched_at = time.monotonic()
        self._looked: Pixels | None = None
        self._shot: Shot | None = None
        self._revision = secrets.randbits(40)  # so that no page from before a restart is taken for current
        self._saver = Saver.resume(database)
        self._tracker = Tracker(self._saver.follower)
        self.picture: Latest[Pixels | None] = Latest(None)
        self.state = Latest(self._state())

    @property
    def pace(self) -> float:
        """How many seconds apart frames are wanted."""
        return self._tracker.pace

    # What the player asks for

    def start(self, choice: ChosenRules, saved: SavedGame | None = None) -> None:
        """Follows a saved game, or else whatever is dealt under these rules. The last game stays saved."""
        with self._changing():
            self._turn_to(Saver.of_game(self._database, saved) if saved else self._new_saver(choice))

    def tell(self, revision: int | None, action: Callable[[Follower], object]) -> None:
        """Passes the player's word on to the follower, if the game is still as their page showed it."""
        with self._answering(revision) as saver:
            rules = saver.follower.rules
            self._tracker.release()
            action(saver.follower)
            if saver.follower.rules != rules:  # a change of rules was undone
                self._tracker = Tracker(saver.follower)
            saver.keep()

    def settle(self, revision: int | None, answer: Callable[[Saver], None]) -> None:
        """Passes on the answer to a question about saving."""
        with self._answering(revision) as saver:
            answer(saver)
            self._take_up_changes()

    def why_not(self, revision: int | None, move: str) -> Judgement:
        with self._lock:
            if revision != self._revision:
                raise MovedOnError
            return self._saver.follower.why_not(move)

    def keep_watching(self) -> None:
        """Every open page calls this every few seconds."""
        self._watched_at, source = time.monotonic(), self._source
        if source and source.is_in_a_browser and self._watched_at - self._heard_at > SILENCE_SECONDS:
            self._report(source.token, NO_FRAMES)
        if self._lock.acquire(blocking=False):
            try:
                self._take_up_changes()
            finally:
                self._lock.release()

    # Cameras

    def use_browser(self, kind: SourceKind = "browser") -> str:
        """Returns the token that the browser's frames must carry."""
        with self._changing():
            self._switch_to(source := Source(kind))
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

    def take_photo(self, picture: Pixels, afresh: ChosenRules | None, *, insist: bool) -> tuple[str, ...]:
        """Returns the reader's advice. A photo that is refused changes nothing, and none stops a camera."""
        shown = self.state.value
        rules = afresh.rules if afresh else shown.rules
        shot = read_shot(picture, rules, under_way=not afresh and bool(shown.outlook))
        with self._changing():
            saver = self._new_saver(afresh) if afresh else self._saver
            if saver.follower.rules != rules:
                raise MovedOnError
            shot.show_to(saver.follower, insist=insist)
            if afresh:
                self._turn_to(saver)
            if not (self._source and self._source.is_working_camera):
                self._switch_to(Source("photo"))
                self._shot = shot.named_for(saver.follower)
                self.picture.put(picture)
            self._revision += 1
            saver.keep()
        return shot.advice

    def notice(self, token: str, small: Pixels) -> tuple[float, bool]:
        """Takes a frame's small copy. Returns the seconds until the next, and whether to send it whole."""
        self._heard_at = time.monotonic()
        self._report(token, None)
        if not self._lock.acquire(blocking=False):  # the frame would be stale by the time its turn came
            return self.pace, False
        try:
            tracker = self._tracker
            if not self.is_camera(token):
                return tracker.pace, False
            if events := tracker.notice(shrunk(small), self._heard_at):
                self._keep(events)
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
            self._keep(self._tracker.look(frame))
            self._heard_at = time.monotonic()

    def _watch(self, token: str, open_camera: Callable[[], Camera]) -> None:
        try:
            with closing(open_camera()) as camera:
                while self.is_camera(token) and time.monotonic() - self._watched_at < UNWATCHED_SECONDS:
                    due = time.monotonic() + self.pace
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
            self._take_up_changes()
            try:
                yield
            finally:
                self.state.put(self._state())

    @contextmanager
    def _answering(self, revision: int | None) -> Iterator[Saver]:
        with self._changing():
            if revision != self._revision:
                raise MovedOnError
            yield self._saver
            self._revision += 1

    def _take_up_changes(self) -> None:
        if self._saver.is_out_of_date():
            self._take_up(Saver.resume(self._database))
            self.state.put(self._state())

    def _new_saver(self, choice: ChosenRules) -> Saver:
        return Saver(self._database, Follower(choice.rules), choice.preset)

    def _turn_to(self, saver: Saver) -> None:
        is_same_game = saver.saved and self._saver.saved and saver.saved.id == self._saver.saved.id
        saver.left_behind = None if is_same_game else self._saver.leave()
        self._take_up(saver)
        saver.keep()

    def _take_up(self, saver: Saver) -> None:
        self._saver, self._tracker, self._shot = saver, Tracker(saver.follower), None
        self._revision += 1

    def _switch_to(self, source: Source | None) -> None:
        self._source, self._looked, self._shot, self._heard_at = source, None, None, time.monotonic()
        self._tracker.start_afresh()
        self.picture.put(None)

    def _keep(self, events: Sequence[GameEvent]) -> None:
        if events:  # The hint does not wait for the disk. After a crash, the camera would see the move again.
            self._revision += 1
            self.state.put(self._state())
        self._saver.keep()

    def _state(self) -> State:
        saver, seen = self._saver, self._shot or self._tracker
        return State(
            rules=saver.follower.rules,
            preset=saver.preset,
            revision=self._revision,
            source=self._source,
            outlook=Outlook.of(saver.follower),
            game_id=saver.saved.id if saver.saved else None,
            size=seen.size,
            outlines=dict(seen.outlines),
            advice=seen.advice,
            saving_trouble=saver.trouble,
            series_question=saver.series_question,
            left_behind=saver.left_behind,
        )
