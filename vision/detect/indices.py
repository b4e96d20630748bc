"""Reads the index at each of the finder's candidates, looking again where a look was unclear.

An aim is three rows: a glyph's middle, and its rightward and downward vectors, each as long as it is high.
"""

from typing import NamedTuple

import numpy as np

from pyramid_core.cards import SUITS
from vision.arrays import Bools, Floats, percentile
from vision.detect.networks import USUAL_REACH, corrected_aims, run_reader
from vision.detect.plane import distances, right_of
from vision.detect.scales import INDEX_CROP, Scales
from vision.detect.search import FIRM, MOST_CANDIDATES
from vision.detect.symbols import GLYPHS

# Chances and odds. Like every threshold in this package, they were tuned on the pictures of docs/model.md.
FAINTEST = 0.2  # the least presence that is worth passing on
_WORTH_ANOTHER_LOOK = 0.02, 0.1  # the least presence for a second look, and for a third
_SETTLED = 0.97  # the clarity at which another would add nothing
_RANK_SETTLED = 0.995  # and the chance of its rank, which is what must never be sure and wrong
_CLEAR = 0.9  # and at which an index shows how large its neighbours should be
_WORTH_A_LOOK = 0.07  # the least odds for reading a weak candidate
_WORTH_TURNING = 0.7  # and for trying a rejected one the other ways up

# The finder sees more of the surroundings than the reader does, so its score counts too, as odds.
_USUAL_SCORE, _MOST_CREDIT, _SCORE_POWER = 0.5, 1.2, 2.5
_MOST_TURNED, _TURNED_ODDS = 16, 0.2  # candidates tried the other three ways up, and the odds on each way
_PARALLEL = 0.7  # a cosine

# In glyph heights.
_BADLY_AIMED = 0.3
_SAME_INDEX = 0.7

# The log of an index's size against its neighbours': what is allowed, the log odds lost beyond, and a limit.
_NEIGHBOURS, _SIZE_ALLOWED, _SIZE_PENALTY, _SIZE_LIMIT = 7, 0.3, 14, 0.42


class Indices(NamedTuple):
    """What the reader made of some places, a row for each. `Corner` explains the fields."""

    aims: Floats
    reach: Floats
    presence: Floats
    glyphs: Floats
    suits: Floats
    on_right: Floats
    covered: Floats

    @property
    def clarity(self) -> Floats:
        return np.asarray(self.presence * self.glyphs.max(1) * self.suits.max(1))

    @property
    def inward_aims(self) -> Floats:
        """With each rightward vector turned, if need be, to point into its card."""
        aims = self.aims.copy()
        aims[self.on_right > 0.5, 1] *= -1
        return aims

    def only(self, rows: Bools | list[int]) -> "Indices":
        return Indices(*(field[rows] for field in self))

    def weighed(self, odds: Floats) -> "Indices":
        """With further evidence on whether each is an index at all."""
        return self._replace(presence=odds * self.presence / (odds * self.presence + 1 - self.presence))


def square_aims(places: Floats, downs: Floats) -> Floats:
    return np.stack([places, right_of(downs), downs], 1)


def read_candidates(scales: Scales, aims: Floats, scores: Floats) -> Indices:
    """Reads the finder's firm candidates, then those of the rest that are the same size as the clear ones."""
    odds, firm = np.minimum(scores / _USUAL_SCORE, _MOST_CREDIT) ** _SCORE_POWER, scores > FIRM
    first = read_indices(scales, aims[firm], odds[firm])
    clear = first.aims[first.presence * first.glyphs.max(1) > _CLEAR]
    fit = _size_odds(aims, clear)
    weak = ~firm & (odds * fit > _WORTH_A_LOOK)
    # The finder is surer of where an index is than of which way it faces.
    turn = np.flatnonzero(firm)[(first.presence < 0.5) & (odds * fit > _WORTH_TURNING)[firm]][:_MOST_TURNED]
    places, rights, downs = aims[turn].transpose(1, 0, 2)
    turned = np.vstack([square_aims(places, way) for way in (-downs, rights, -rights)])
    likely = _lies_like_a_neighbour(turned, clear)
    second = read_indices(
        scales,
        np.vstack([aims[weak], turned[likely]]),
        np.concatenate([odds[weak], _TURNED_ODDS * np.tile(odds[turn], 3)[likely]]),
    )
    indices = Indices(*map(np.concatenate, zip(first, second, strict=True)))
    indices = indices.weighed(_size_odds(indices.aims, clear))
    indices = indices.only(indices.presence > FAINTEST)
    merits = indices.presence * indices.clarity
    return indices.only(distinct(indices.aims[:, 0], _heights(indices.aims), merits, _SAME_INDEX))


def read_indices(scales: Scales, aims: Floats, odds: Floats) -> Indices:
    """Reads each, and again from straight above where the look was badly aimed or unclear.

    `odds` multiply the reader's own odds that each is an index at all.
    """
    seen = _look(scales, aims, odds)
    for attempt, least in enumerate(_WORTH_ANOTHER_LOOK):
        slip = np.linalg.norm((seen.aims - aims)[:, ::2], axis=2).sum(1)
        unsettled = (seen.clarity < _SETTLED) | (slip > _BADLY_AIMED * _heights(seen.aims))
        unsettled |= seen.glyphs.max(1) < _RANK_SETTLED
        again = (seen.presence > least) & unsettled
        if not again.any():
            break
        aims = seen.aims.copy()
        for name, field, anew in zip(
            seen._fields, seen, _look(scales, aims[again], odds[again]), strict=True
        ):
            # The first look only aims the second. The third is a second opinion.
            averaged = attempt and name not in ("aims", "reach")
            field[again] = (field[again] + anew) / 2 if averaged else anew
    return seen


def distinct(places: Floats, heights: Floats, scores: Floats, spacing: float) -> list[int]:
    """Best first, leaving out any within `spacing` glyph heights of a better one."""
    best = np.argsort(-scores)[: 4 * MOST_CANDIDATES]
    places, heights = places[best], heights[best]
    is_kept = [True] * len(best)
    close = distances(places, places) <= spacing * np.minimum(heights, heights[:, None])
    pairs = np.column_stack(np.divmod(np.flatnonzero(close), len(best)))
    for better, worse in pairs[pairs[:, 0] < pairs[:, 1]].tolist():
        is_kept[worse] &= not is_kept[better]
    return list(map(int, best[is_kept][:MOST_CANDIDATES]))


def _look(scales: Scales, aims: Floats, odds: Floats) -> Indices:
    if not len(aims):
        shapes = (3, 2), (2,), (), (len(GLYPHS),), (len(SUITS),), (), ()
        return Indices(*(np.empty((0, *shape)) for shape in shapes))
    seen = run_reader(scales.crops(INDEX_CROP, aims))
    glyphs, nothing = seen.glyphs[:, :-1] + 1e-12, seen.glyphs[:, -1]
    something = glyphs.sum(1)
    return Indices(
        corrected_aims(aims, seen.pose),
        np.exp(seen.pose[:, 6:]) * USUAL_REACH,
        odds * something / (odds * something + nothing),
        glyphs / something[:, None],
        seen.suits,
        *seen.flags.T,
    )


def _heights(aims: Floats) -> Floats:
    return np.asarray(np.hypot(*aims[:, 2].T))


def _nearest(aims: Floats, clear: Floats) -> Floats:
    return distances(aims[:, 0], clear[:, 0]).argsort(1)[:, :_NEIGHBOURS]


def _lies_like_a_neighbour(aims: Floats, clear: Floats) -> Bools:
    """Whether each runs along one of the nearest clear indices, either way up."""
    if len(clear) < _NEIGHBOURS or not len(aims):
        return np.ones(len(aims), bool)
    nearest = _nearest(aims, clear)
    along = np.abs((clear[nearest, 2] * aims[:, None, 2]).sum(2)) / _heights(clear)[nearest]
    return np.asarray(along.max(1) > _PARALLEL * _heights(aims))


def _size_odds(aims: Floats, clear: Floats) -> Floats:
    """Cards near each other are about one size, so a much larger or smaller index is suspect."""
    if len(clear) < 2:
        return np.ones(len(aims))
    misfit = np.abs(np.log(_heights(aims) / percentile(_heights(clear)[_nearest(aims, clear)], 50)))
    return np.asarray(np.exp(-_SIZE_PENALTY * (misfit - _SIZE_ALLOWED).clip(0, _SIZE_LIMIT)))
