"""The sample pictures in seeds/pictures, and what is in them. Run this module to render them again."""

from pathlib import Path

import seeds
from tests.vision.staging import jpeg, patience_table, photograph, showdown_table

FOLDER = Path(seeds.__file__).with_name("pictures")
PYRAMID = "8d Qh 3s 6c Ah Td Ks 2h 7c 5d Js 4c 9h Qs 3d 7h As 8c 2d Kh 6s 5h Tc 9c Jd 6d Ac 2s"
WASTE = "4h"
SHOWDOWN = ("As Kd Kc 5h 6h 9h", "Ah 4c 4d 8s 9d Tc", "Qs Jh Js 7c 7d 2s", "Ks Ac 9s 3c 3d 3h")


def render():
    table = patience_table(PYRAMID.split(), waste=[WASTE], untidy=0.018)
    picture = photograph(table, size=(1440, 1080), table="wood", tilt=16, roll=-2, warmth=0.06, fill=0.92)
    (FOLDER / "patience.jpg").write_bytes(jpeg(picture, 85))
    table = showdown_table([hand.split() for hand in SHOWDOWN], radius=3.7)
    picture = photograph(table, size=(1440, 1200), tilt=14, roll=38, warmth=0.06, fill=0.95)
    (FOLDER / "showdown.jpg").write_bytes(jpeg(picture, 82))


if __name__ == "__main__":
    render()
