"""Follows a game at a real table through taps, photos and video. Nothing here knows about pictures.

The `Follower` keeps a `Memory`, whose `Record` lists moves and gaps. Each folder builds on those before it:
`seen`, `gaps`, `history`, `state`, `actions`. docs/following.md has the whole story.
"""

from pyramid_core.patience.follow.follower import Follower
from pyramid_core.patience.follow.seen.view import Glimpse, View
from pyramid_core.patience.follow.state.events import Event
from pyramid_core.patience.follow.state.questions import Question

__all__ = ["Event", "Follower", "Glimpse", "Question", "View"]
