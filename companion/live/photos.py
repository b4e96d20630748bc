"""A photo of a game, read for the follower. The photo page and the live page take theirs alike."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from pyramid_core import InputError
from pyramid_core.patience import Rules
from pyramid_core.patience.follow import Follower, GameEvent, TableView
from pyramid_core.patience.move import Place

if TYPE_CHECKING:
    from vision.detect.sighting import Outline
    from vision.pictures import Pixels


class OtherRulesError(InputError):
    """The picture shows a game under other rules than those chosen."""

    def __init__(self, message: str, rules_that_fit: tuple[Rules, ...], *, can_be_kept: bool) -> None:
        super().__init__(message)
        self.rules_that_fit, self.can_be_kept = rules_that_fit, can_be_kept


class Shot(NamedTuple):
    view: TableView
    size: tuple[int, int]
    outlines: dict[Place, Outline]
    """Where each place and each pile's top card lie, in the picture's pixels."""
    advice: tuple[str, ...] = ()
    rules_that_fit: tuple[Rules, ...] = ()
    """Empty unless the picture contradicts the rules that it was read under."""

    def show_to(self, follower: Follower, *, insist: bool) -> list[GameEvent]:
        """A new deal that fits other rules better raises OtherRulesError, unless the player insists."""
        if self.rules_that_fit and not insist and self._is_new_to(follower):
            raise OtherRulesError(" ".join(self.advice), self.rules_that_fit, can_be_kept=True)
        events = follower.see(self.view)
        if follower.position is None:
            raise InputError(" ".join(["Too little of that pyramid could be read.", *self.advice]))
        return events

    def named_for(self, follower: Follower) -> Shot:
        """With the reserve's outlines under the game's names: the reader only counts from the left."""
        names = follower.pile_names(self.view)
        reserves = {pile.name for pile in follower.rules.piles if pile.role == "reserve"}
        outlines = {at: outline for at, outline in self.outlines.items() if at not in reserves}
        outlines.update((name, self.outlines[read]) for read, name in names.items() if read in self.outlines)
        return self._replace(outlines=outlines)

    def _is_new_to(self, follower: Follower) -> bool:
        trial = Follower.loads(follower.dumps())
        trial.see(self.view)
        is_asked = trial.question is not None and trial.question.kind == "other-deal"
        return follower.position is None or trial.deals != follower.deals or is_asked


def read_shot(pixels: Pixels, rules: Rules, *, under_way: bool) -> Shot:
    """A bare table is refused, unless a game is `under_way`."""
    # Only now, so that the rest of the app works where OpenCV cannot load.
    from vision import LayoutError
    from vision.patience.views import read_photo

    try:
        view, table = read_photo(pixels, rules)
    except LayoutError as error:
        if error.rules_that_fit:
            raise OtherRulesError(str(error), error.rules_that_fit, can_be_kept=False) from error
        raise
    size = pixels.shape[1], pixels.shape[0]
    if table is None:
        return Shot(view, size, {})
    outlines: dict[Place, Outline] = dict(enumerate(table.outlines))
    outlines.update(table.pile_outlines.items())
    outlines.update((place, sighting.outline) for place, sighting in table.sightings.items())
    return Shot(view, size, outlines, table.advice, table.rules_that_fit)
