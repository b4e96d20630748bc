"""Follows a game at a real table through taps, photos and video. Nothing here knows about pictures.

The `Follower` keeps a `Memory`, whose `Record` lists moves and gaps. A `View` of a table that was watched is
explained by the simplest moves (`explanations`, `search`). After a time when it was not, only what every fair
history agrees on is kept (`gap`). docs/following.md has the whole story.
"""

from pyramid_core.patience.follow.events import Event
from pyramid_core.patience.follow.follower import Follower
from pyramid_core.patience.follow.questions import Question
from pyramid_core.patience.follow.view import Glimpse, View

__all__ = ["Event", "Follower", "Glimpse", "Question", "View"]
