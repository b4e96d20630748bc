"""A card's middle as a second witness to its corner: a court is not a nine, and pips can be counted."""

import numpy as np

from vision.arrays import Bools, Floats
from vision.detect.indices import FAINTEST, Indices
from vision.detect.networks import run_face_reader
from vision.detect.plane import distances, offsets_in
from vision.detect.scales import FACE_CROP, Scales, face_aims
from vision.detect.symbols import GLYPHS, MIDDLES, NUMERALS, middle_of

_MIDDLE_OF_GLYPH = np.array([middle_of(glyph) for glyph in GLYPHS])
_IS_NUMERAL = np.isin(GLYPHS, NUMERALS)
_SAME_KIND = np.array([[(one == "court") == (other == "court") for other in MIDDLES] for one in MIDDLES])

# The chance left to any other answer, however clear a witness seems. Of 1,056 clear indices in real and
# staged pictures, the face reader gave under 3% to the count for 22, to the suit for 1, and to the kind
# (court or pips) for none. So only the kind can cast doubt on an index that is quite clear.
_INDEX_WRONG = 3e-4
_COUNT_WRONG = 0.1
_KIND_WRONG = 5e-4
_KIND_POWER = 2  # of the odds of court against pips, on which it is too modest
_SUIT_WRONG = 0.03
_COVERED_WRONG = 0.1  # in a fan, most of the crop is other cards
_SUIT_OVERLAP = 0.6  # the share of its evidence for a suit that the index's crop has not already given
_CLEARLY_ALIKE = 0.95  # the chance that two indices read the same. An unclear one gets a look of its own
_SAME_CARD = 0.4  # half heights between the middles that two indices imply


def checked_by_faces(scales: Scales, indices: Indices) -> tuple[Floats, Floats, Bools]:
    """Each index's chances of glyphs and suits, weighed by the rest of its card; and whether it is belied."""
    frames = face_aims(indices.inward_aims, indices.reach)
    in_view = ((frames[:, 0] > 0) & (frames[:, 0] < scales.size)).all(1)
    shown = np.flatnonzero(in_view & (indices.presence > FAINTEST))
    glyphs, suits = indices.glyphs.copy(), indices.suits.copy()
    belied = np.zeros(len(glyphs), bool)
    if len(shown):
        cards, card_of = np.unique(_first_of_its_card(frames[shown], glyphs[shown]), return_inverse=True)
        middles, pips = (
            each[card_of] for each in run_face_reader(scales.crops(FACE_CROP, frames[shown][cards]))
        )
        covered = np.maximum(indices.covered[shown], _is_overlaid(frames[shown], indices.only(shown)))
        fits = _fits(middles) + _COVERED_WRONG * covered[:, None]
        glyphs[shown] = _weighed(glyphs[shown], fits[:, _MIDDLE_OF_GLYPH])
        suits[shown] = _weighed(suits[shown], (pips + _SUIT_WRONG) ** _SUIT_OVERLAP)
        belied[shown] = _IS_NUMERAL[glyphs[shown].argmax(1)] & (middles[:, -1] > 0.5) & (covered < 0.5)
    return glyphs, suits, belied


def _first_of_its_card(frames: Floats, glyphs: Floats) -> Floats:
    """For each index, the first that reads alike and frames the same card, which is then looked at once."""
    apart = distances(frames[:, 0], frames[:, 0]) / np.hypot(*frames[:, 2].T)
    is_twin = (apart < _SAME_CARD) & (glyphs @ glyphs.T > _CLEARLY_ALIKE)
    return np.asarray((is_twin | np.eye(len(frames), dtype=bool)).argmax(1))


def _fits(middles: Floats) -> Floats:
    """How well each of MIDDLES fits, trusting the face reader more on the kind than on the count."""
    kinds = middles @ _SAME_KIND + 1e-9
    same, other = kinds**_KIND_POWER, np.abs(1 - kinds) ** _KIND_POWER
    return np.asarray((middles / kinds + _COUNT_WRONG) * same / (same + other) + _KIND_WRONG)


def _is_overlaid(frames: Floats, indices: Indices) -> Bools:
    """Whether the index of some other rank lies on the top half of each card."""
    across, down = offsets_in(frames, indices.aims[:, 0]).transpose(2, 0, 1)
    glyphs = indices.glyphs.argmax(1)
    on_top_half = (np.abs(across) < 1) & (down > -1) & (down < 0)
    return np.asarray((on_top_half & (glyphs != glyphs[:, None]) & (indices.presence > 0.5)).any(1))


def _weighed(chances: Floats, fits: Floats) -> Floats:
    odds = (chances + _INDEX_WRONG) * fits
    return np.asarray(odds / odds.sum(1, keepdims=True))
