"""Follows a game at a real table through taps, photos and video. Nothing here knows about pictures.

The `Follower` keeps a `Memory`, whose `Record` lists moves and gaps. `seeing` and `taps` lead from one
memory to the next: by `search` if the table was watched, and by `gaps` if not. See docs/following.md.
"""

from pyramid_core.patience.follow.events import GameEvent, Question
from pyramid_core.patience.follow.follower import Follower
from pyramid_core.patience.follow.view import Glimpse, TableView

__all__ = ["Follower", "GameEvent", "Glimpse", "Question", "TableView"]
