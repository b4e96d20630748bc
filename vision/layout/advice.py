"""What to change about a picture that was not good enough."""

from collections.abc import Mapping

import numpy as np

from pyramid_core.phrases import listed
from vision.arrays import Floats
from vision.detect.corners import Scan

_SMALL_GLYPH = 9.5  # pixels
_DIM = 85
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def row_name(row: int) -> str:
    return f"the {_ORDINALS[row]} row" if row else "the apex"


def general_advice(scan: Scan) -> list[str]:
    advice = []
    if scan.scales.brightness < _DIM:
        advice.append("The picture is dark: add more light.")
    if scan.corners and np.median([corner.height for corner in scan.corners]) < _SMALL_GLYPH:
        advice.append("The cards are small in the picture: move closer, until they fill it.")
    return advice


def advise(scan: Scan, troubled: Mapping[str, list[Floats]], clear: list[Floats]) -> tuple[str, ...]:
    """Advice for the frames of cards in doubt, listed under what a player would call them."""
    if not troubled:
        return ()
    cut_off, glaring = [], []
    usual_ink = np.median([_darkest(scan, frame) for frame in clear]) if clear else 60
    for name, frames in troubled.items():
        if not all(
            scan.shows(frame[0] + np.array([(-0.85, -0.8), (0, -0.8)]) @ frame[1:]).all() for frame in frames
        ):
            cut_off.append(name)
        elif any(_darkest(scan, frame) > usual_ink + 55 for frame in frames):
            glaring.append(name)
    advice = general_advice(scan)
    if cut_off:
        advice.append(f"The picture cuts off {listed(cut_off)}: move back, or aim again.")
    if glaring:
        advice.append(
            f"There is glare on {listed(glaring)}: move the camera or the lamp a little to one side."
        )
    return tuple(advice) or (
        f"Check {listed(list(troubled))}. A steady picture from above, with each index clear, reads best.",
    )


def _darkest(scan: Scan, frame: Floats) -> float:
    """The darkest ink around a card's top left index: glare washes it out."""
    grid = np.dstack(np.meshgrid(np.linspace(-0.9, -0.3, 30), np.linspace(-0.9, -0.45, 30))).reshape(-1, 2)
    return float(np.percentile(scan.shades(frame[0] + grid @ frame[1:]), 2))
