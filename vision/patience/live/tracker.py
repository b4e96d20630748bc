"""Follows a game through frames: decides when to look, and hands each view to the follower."""

from collections import deque
from dataclasses import replace
from math import inf
from statistics import median

import numpy as np

from pyramid_core.patience.follow import Follower, GameEvent, TableView
from pyramid_core.patience.follow.spots import wastes
from pyramid_core.patience.move import Place
from vision.patience.live.observer import Observer
from vision.patience.views import no_pyramid
from vision.pictures import Pixels
from vision.video.outlines import Outline, mask_of
from vision.video.sources import VideoFrame
from vision.video.stillness import Mask, Stillness, shrunk

# All in seconds.
SETTLED = 0.03  # the whole picture has been still: two frames are alike
WASTE_SETTLED = 0.2  # a drawn card has, while the hand goes for the next
CARDS_SETTLED = 0.7  # some of the pyramid has, while a hand moves elsewhere
HANDS_DONE = 1.2  # hands that stay in the picture have left the cards alone for long enough
DRIFT = 2.0  # between comparisons of a picture in which nothing moves, since dusk changes it too
SECOND_LOOKS = (0.3, 1.0)  # after a look that left a doubt
QUICKEST_TWO_DRAWS, LONGEST_BLIND = 1.1, 2.0  # with the wastes out of sight: a gap begins between these
STOOD = 1.5  # a move that was only implied, before it is told
HANDS_PACE, BUSY_PACE, IDLE_PACE, IDLE_AFTER = 1 / 30, 1 / 15, 1 / 5, 3.0

_TWO_DRAWS = 1.8  # times as long as this player's hand usually hides the wastes
_MOSTLY_STILL = 0.1  # the share of the picture that may be moving at the first look


class Tracker:
    """Give it frames with `feed`. Or, where whole frames are dear to fetch, give `notice` a small copy of
    each, and `look` the whole of it when `wants_look`."""

    def __init__(self, follower: Follower) -> None:
        self.follower = follower
        self.observer = Observer(follower.rules)
        self.view: TableView | None = None
        """The last look; None if it found no pyramid."""
        self.size: tuple[int, int] | None = None
        """The width and height of the picture that it was taken from."""
        self.wants_look = False
        self._debouncer = EventDebouncer()
        self._has_gap = True
        self._has_asked = False
        self._wastes_seen_at = -inf
        self._passes: deque[float] = deque(maxlen=9)  # how long they were hidden each time, of late
        self._frame_time = inf  # the shortest yet
        self._looked_at_wastes = False  # nothing hid them at the last look
        self._pile_names: dict[str, str] = {}
        self._stillness: Stillness | None = None
        self._looked: Pixels | None = None
        self._looked_at = self._compared_at = -inf
        self._looked_in_motion = False
        self._second_looks: list[float] = []

    @property
    def pace(self) -> float:
        """How many seconds apart frames are wanted. Any rate works; this is quick, yet cheap while idle."""
        if self._stillness and self._stillness.still_for > IDLE_AFTER:
            return IDLE_PACE
        return HANDS_PACE if self.is_moving or self.observer.sees_hands else BUSY_PACE

    @property
    def is_moving(self) -> bool:
        return self._stillness is not None and self._stillness.still_for < SETTLED

    @property
    def is_holding_back(self) -> bool:
        """Whether the follower has taken in moves that have not been told yet."""
        return self._debouncer.are_held

    @property
    def outlines(self) -> dict[Place, Outline]:
        """Where each place and pile was last seen."""
        return {self._pile_names.get(str(at), at): outline for at, outline in self.observer.outlines.items()}

    @property
    def advice(self) -> tuple[str, ...]:
        """What would make the picture better."""
        return self.observer.advice

    def feed(self, frame: VideoFrame) -> list[GameEvent]:
        """Takes the next frame from a camera or film, and returns whatever is new."""
        return self.notice(shrunk(frame.image), frame.time) + self.look(frame.image)

    def notice(self, small: Pixels, time: float) -> list[GameEvent]:
        stillness = self._stillness
        if stillness is None or stillness.small.shape != small.shape or time < stillness.time:
            self.start_afresh()
            self._stillness = Stillness(small, time)
            return []
        before = stillness.time
        stillness.add(small, time)
        self._frame_time = min(self._frame_time, time - before)
        self._has_gap |= time - before > LONGEST_BLIND or before - self._wastes_seen_at > self._two_draws
        if is_in_sight := self._wastes_are_as_seen(stillness, before):
            self._wastes_seen_at = time
        events = []
        if self.wants_look:  # the whole frame never came
            self._compared_at = -inf
        self.wants_look = True
        if self._has_news(stillness) or (self._has_gap and is_in_sight):
            self._second_looks = list(SECOND_LOOKS)
        elif self._wants_second_look(stillness):
            self._second_looks.pop(0)
        else:
            self.wants_look = False
            if self.view and self.follower.is_waiting and self._hands_are_done(self.view, stillness):
                self.view = replace(self.view, steady=True)
                events = self.follower.see(self.view)
        return self._debouncer.filter(events, time)

    def look(self, frame: Pixels) -> list[GameEvent]:
        """Reads the frame that was last noticed, if that is worth while."""
        if not (self.wants_look and (stillness := self._stillness)):
            return []
        if frame.shape[1::-1] != self.size or self.observer.rules != self.follower.rules:
            self.size, self.observer = (frame.shape[1], frame.shape[0]), Observer(self.follower.rules)
        follower, position = self.follower, self.follower.position
        view = self.observer.look(
            frame,
            stillness.small,
            stillness.moving(WASTE_SETTLED if self.is_moving else 0),
            game=position,
            dealt=follower.dealt,
            doubts=self._doubts(),
            survey=follower.question is not None and follower.question.kind == "lost",
            afresh=position is None or position.is_over or follower.is_dealing or bool(follower.swaps),
        )
        self._looked, self._looked_at, self._compared_at = stillness.small, stillness.time, stillness.time
        self.wants_look, self._looked_in_motion, self.view = False, self.is_moving, view
        self._looked_at_wastes = False
        if view is None:
            return self._ask_if_cleared()
        is_steady = (view.is_clear and not self.observer.sees_hands) or self._hands_are_done(view, stillness)
        self.view = replace(view, steady=is_steady, continuous=view.continuous and not self._has_gap)
        if not any(top.hidden for _, top in view.tops(wastes(follower.rules))):
            if 0 < (hidden_for := stillness.time - self._wastes_seen_at) < inf:
                self._passes.append(hidden_for - self._frame_time)
            self._has_gap, self._looked_at_wastes, self._wastes_seen_at = False, True, stillness.time
        self._pile_names = follower.pile_names(view)
        return self._debouncer.filter(follower.see(self.view), stillness.time)

    def release(self) -> list[GameEvent]:
        """The events that were being held back. Call it before the player's own action, and at the end."""
        return self._debouncer.release()

    def start_afresh(self) -> None:
        """Keeps the game, and forgets the picture: the next frame cannot be compared with the last."""
        self.observer = Observer(self.follower.rules)
        self._stillness = self._looked = self.view = self.size = None
        self._looked_at = self._compared_at = -inf
        self.wants_look, self._has_gap, self._looked_at_wastes = False, True, False

    @property
    def _two_draws(self) -> float:
        """Seconds, at this player's pace and as far as this camera can tell."""
        usual = median(self._passes or [0])
        return min(LONGEST_BLIND, max(QUICKEST_TWO_DRAWS, _TWO_DRAWS * usual, 2 * self._frame_time))

    def _ask_if_cleared(self) -> list[GameEvent]:
        """Once, when a camera that has come back to a game finds no pyramid at a second look either."""
        follower, position = self.follower, self.follower.position
        if self._has_asked or self.observer.outlines or self._second_looks:
            return []
        if position is None or position.is_over or not follower.has_moves:
            return []
        self._has_asked = True
        return follower.see(no_pyramid(follower.rules))

    def _wastes_are_as_seen(self, stillness: Stillness, last_frame_at: float) -> bool:
        """Whether they show in this frame as they did at the last look."""
        if self._looked is None or not self._looked_at_wastes:
            return False
        if not (names := wastes(self.follower.rules)):
            return True
        if not (where := self._mask(stillness, list(names))).any():  # the first card lands near the stock
            where = self._mask(stillness, ["stock"])
        if (stillness.moving(stillness.time - last_frame_at) & where).any():
            return False
        return self._wastes_seen_at == last_frame_at or not stillness.differs_from(self._looked, where)

    def _has_news(self, stillness: Stillness) -> bool:
        since_look = stillness.time - self._looked_at
        if self._looked is None:
            return not self.is_moving or bool(stillness.moving(CARDS_SETTLED).mean() < _MOSTLY_STILL)
        waste = self._mask(stillness, list(wastes(self.follower.rules)))
        if not self.is_moving:
            if self._looked_in_motion:
                return True
            if stillness.moved_at <= self._compared_at and stillness.time - self._compared_at < DRIFT:
                return False
            self._compared_at = stillness.time
            # A card drawn squarely onto its like changes very little.
            return stillness.differs_from(self._looked) or bool((stillness.moving(since_look) & waste).any())
        is_waste_still = waste.any() and not (stillness.moving(WASTE_SETTLED) & waste).any()
        if is_waste_still and since_look >= WASTE_SETTLED and stillness.differs_from(self._looked, waste):
            return True
        where = ~stillness.moving(CARDS_SETTLED)
        if waste.any():  # until then, the first card drawn may land anywhere
            where &= self._mask(stillness, list(self.observer.outlines))
        return since_look >= CARDS_SETTLED and stillness.differs_from(self._looked, where)

    def _wants_second_look(self, stillness: Stillness) -> bool:
        waited = min(stillness.still_for, stillness.time - self._looked_at)
        if not self._second_looks or waited < self._second_looks[0]:
            return False
        position, doubts = self.follower.position, self.follower.doubts
        if position is None or self._is_held_up() or not self.view:
            return True
        return bool({*position.exposed(), *position.piles}.intersection(doubts) if position.score else doubts)

    def _doubts(self) -> set[Place]:
        """By the observer's names."""
        doubts = {at[0] if isinstance(at, tuple) else at for at in self.follower.doubts}
        return {at for at in self.observer.outlines if self._pile_names.get(str(at), at) in doubts}

    def _is_held_up(self) -> bool:
        return (question := self.follower.question) is not None and question.blocks

    def _hands_are_done(self, view: TableView, stillness: Stillness) -> bool:
        cards = self._mask(stillness, list(self.observer.outlines))
        return view.is_clear and not (stillness.moving(HANDS_DONE) & cards).any()

    def _mask(self, stillness: Stillness, places: list[Place]) -> Mask:
        outlines, scale = self.observer.outlines, np.divide(stillness.small.shape[1::-1], self.size or 1)
        return mask_of((outlines[place] * scale for place in places if place in outlines), stillness.small)


class EventDebouncer:
    """Holds back news of moves that were only implied, until they have stood for a moment.

    A pair that is picked up one card at a time looks at first like a card paired from the hand.
    """

    def __init__(self) -> None:
        self._held: list[GameEvent] = []
        self._since = 0.0

    @property
    def are_held(self) -> bool:
        return bool(self._held)

    def filter(self, events: list[GameEvent], time: float) -> list[GameEvent]:
        """Takes what is new, and returns what can be told."""
        if not events:
            return self.release() if time - self._since >= STOOD else []
        while events and events[0].kind == "undo" and self._held and self._held[-1].kind == "move":
            events, self._held = events[1:], self._held[:-1]
        told = self.release()
        if all(event.seen for event in events) or events[-1].kind == "over":
            return told + events
        self._held, self._since = events, time
        return told

    def release(self) -> list[GameEvent]:
        held, self._held = self._held, []
        return held
