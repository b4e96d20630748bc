"""Holds back news of moves that were only implied, until they have stood for a moment.

A pair that is picked up one card at a time looks at first like a card paired from the hand.
"""

from pyramid_core.patience.follow.state.events import Event

STOOD = 1.5  # seconds


class EventDebouncer:
    def __init__(self) -> None:
        self._held: list[Event] = []
        self._since = 0.0

    @property
    def are_held(self) -> bool:
        return bool(self._held)

    def filter(self, events: list[Event], time: float) -> list[Event]:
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

    def release(self) -> list[Event]:
        held, self._held = self._held, []
        return held
