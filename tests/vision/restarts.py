"""Restarts the following of a film at many moments, and holds all that is then stated to the true game."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from pyramid_core.patience import Game
from pyramid_core.patience.follow import Follower
from pyramid_core.patience.follow.spots import wastes
from vision.patience.live.tracker import Tracker


class Recorder(Follower):
    """Keeps each view that it is shown, with the time that it is told."""

    time = 0.0

    def __init__(self, like):
        vars(self).update(vars(Follower.loads(like.dumps())), views=[])

    def see(self, view):
        self.views.append((self.time, view))
        return super().see(view)


class Run(NamedTuple):
    stopped_at: int
    back_at: int
    outcome: str
    """ "won", "asked" or "unfinished" if all was true; or else "untrue" or "called lost"."""
    detail: str = ""


def restarts(frames, game: Game, gaps, *, every=1, watched=4):
    """Each new camera reads `watched` seconds of frames. An unbroken one's views then stand in for it."""
    saved, afterwards = views_after_restarts(frames, game, every, watched)
    for back, views in afterwards.items():
        for stopped in (back - gap for gap in gaps if back > gap):
            yield Run(stopped, back, *_followed(Follower.loads(saved[stopped]), views, game))


def views_after_restarts(frames, game, every, watched):
    """By the second: the game as it was saved, and the views of a camera that starts then."""
    whole, saved, cameras, fresh = Tracker(Recorder(Follower(game.rules))), {}, {}, {}
    for frame in frames:
        if (second := int(frame.time)) not in saved:
            saved[second] = whole.follower.dumps()
            if second > 1 and (second - 2) % every == 0:
                cameras[second] = Tracker(Recorder(Follower.loads(saved[second - 1])))
                fresh[second] = cameras[second].follower.views
            cameras.pop(second - watched, None)
        for tracker in (whole, *cameras.values()):
            tracker.follower.time = frame.time
            tracker.feed(frame)
    for back, views in fresh.items():
        later = [view for time, view in whole.follower.views if time >= back + watched]
        # If the new camera made nothing out, the next view is the first after the gap.
        later[:1] = [
            replace(view.uncompared(wastes(game.rules)), continuous=view.continuous and bool(views))
            for view in later[:1]
        ]
        fresh[back] = [*(view for _, view in views), *later]
    return saved, fresh


def _followed(follower, views, game):
    for view in views:
        if follower.see(view) and follower.position:
            if not any(is_true(follower, truth) for truth in game.positions):
                return "untrue", follower.position.one_line()
            if follower.position.is_over and not follower.position.is_won:
                return "called lost", follower.position.one_line()
    if (hint := follower.hint()) and hint.lost:
        return "called lost", hint.lost
    if follower.position is None:
        return ("unfinished",)
    if invented := _invented(follower.story, game):
        return "untrue", invented
    return ("won" if follower.position.is_won else "asked" if follower.question else "unfinished",)


def is_true(follower, truth):
    """Whether all that the follower states holds of this position. Only ranks are vouched for."""
    position, (fewest, most) = follower.position, follower.stock_range

    def ranks(cards):
        return [getattr(card, "rank", 0) for card in cards]

    def agree(stated, real):
        return all(rank in (0, true) for rank, true in zip(ranks(stated), ranks(real), strict=False))

    waste, real_waste = position.waste[::-1], truth.waste[::-1]
    return (
        list(map(bool, position.pyramid)) == list(map(bool, truth.pyramid))
        and agree(position.pyramid, truth.pyramid)
        and fewest <= len(truth.stock) <= most
        and agree(position.stock, truth.stock)
        and (len(waste) == len(real_waste) if position.waste_counted else len(waste) <= len(real_waste))
        and agree(waste, real_waste)
        and Counter(ranks(position.discards)) <= Counter(ranks(truth.discards))
        and (position.pass_number == truth.pass_number or not position.pass_known)
    )


def _invented(story, game):
    """The first move of the story that the game does not have, in that order."""
    real = iter(zip(game.moves, game.positions[1:], strict=True))
    for told in (event.move for event in story if event.move and event.seen):
        ranks = sorted(card.rank for card in told.cards)
        for move, after in real:
            cards = [after.waste_top] if move.kind == "draw" else move.cards
            if move.kind == told.kind and ranks in ([], sorted(card.rank for card in cards)):
                break
        else:
            return f"no such move: {told}"
    return ""
