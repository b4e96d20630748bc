"""What to change about a picture that was not good enough."""

from collections.abc import Iterable, Mapping

import numpy as np

from pyramid_core.phrases import listed
from vision.arrays import Floats
from vision.detect.corners import Scan
from vision.detect.sighting import Sighting
from vision.layout.places import LayoutError, grid
from vision.layout.screens import is_screenshot
from vision.layout.tabletop import Tabletop

# Where misreadings begin on rendered tables.
_SMALL_GLYPH = 9.5  # pixels
_DIM = 85  # the paper's brightness, of 255
_WASHED_OUT = 55  # how much paler than usual the darkest ink is under glare, of 255
_LOW_ANGLE = 1.9  # how much narrower one way than the other a card looks: about 58 degrees from overhead
_USUAL_INK = 60
_INDEX_AND_TOP = np.array([(-0.85, -0.8), (0, -0.8)])  # in a frame's terms
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def row_name(row: int) -> str:
    return f"the {_ORDINALS[row]} row" if row else "the apex"


def general_advice(scan: Scan) -> list[str]:
    is_small = bool(scan.corners) and np.median([corner.height for corner in scan.corners]) < _SMALL_GLYPH
    is_dim = scan.scales.brightness < _DIM
    if (is_small or is_dim) and is_screenshot(scan):
        return ["The cards are small in the screenshot: enlarge the game, and send it at full size."] * bool(
            is_small
        )
    return [
        *["The picture is dark: add more light."] * is_dim,
        *["The cards are small in the picture: move closer, until they fill it."] * bool(is_small),
    ]


def refusal(found: str, scan: Scan, usual: str) -> LayoutError:
    """What was found, and then what is wrong with the picture, or failing that the `usual` advice."""
    return LayoutError(" ".join([found, *(general_advice(scan) or [usual])]))


def advise(top: Tabletop, troubled: Mapping[str, list[Floats]], clear: list[Floats]) -> tuple[str, ...]:
    """Advice for the frames of cards in doubt, listed under what a player would call them."""
    if not troubled:
        return ()
    advice = general_advice(top.picture)
    cut_off = [
        name
        for name, frames in troubled.items()
        if not all(top.shows(frame[0] + _INDEX_AND_TOP @ frame[1:]).all() for frame in frames)
    ]
    check = f"Check {listed(list(troubled))}."
    if is_screenshot(top.picture):
        advice += [f"The screenshot cuts off {listed(cut_off)}: take in the whole game."] if cut_off else []
        return tuple(advice) or (f"{check} A screenshot reads best with nothing over the cards.",)
    usual_ink = np.median([_darkest(top, frame) for frame in clear]) if clear else _USUAL_INK
    glaring = [
        name
        for name, frames in troubled.items()
        if name not in cut_off and any(_darkest(top, frame) > usual_ink + _WASHED_OUT for frame in frames)
    ]
    if cut_off:
        advice.append(f"The picture cuts off {listed(cut_off)}: move back, or aim again.")
    if glaring:
        advice.append(
            f"There is glare on {listed(glaring)}: move the camera or the light a little to one side."
        )
    if top.slant(np.array([frame[0] for frames in troubled.values() for frame in frames])).max() > _LOW_ANGLE:
        advice.append(f"{check} The camera is low: hold it higher over the table.")
    return tuple(advice) or (f"{check} A steady picture from above, with each index clear, reads best.",)


def duplicates_advice(sightings: Iterable[Sighting]) -> list[str]:
    twice = list(dict.fromkeys(seen.card.pretty for seen in sightings if seen.card and seen.duplicate))
    if not twice:
        return []
    return [f"{listed(twice)} {'is' if len(twice) == 1 else 'are'} on the table too often: check the pack."]


def _darkest(top: Tabletop, frame: Floats) -> float:
    """The darkest ink around a card's top left index: glare washes it out."""
    points = grid(-0.9, -0.45, 0.3, 30) - (0.6, 0)
    return float(np.percentile(top.shades(frame[0] + points @ frame[1:]), 2))
