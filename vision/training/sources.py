"""Fetches the card art and fonts that training draws on, from Debian and npm."""

import subprocess
import tarfile
from pathlib import Path

DEBIAN_PACKAGES = (
    "gnome-cards-data",
    "fonts-roboto-slab",
    "fonts-urw-base35",
    "fonts-sil-charis",
    "opencv-doc",
    "mate-backgrounds",
)
NPM_DECK = "@younestouati/playing-cards-standard-deck"
# Slab serifs dominate because they dominate real packs.
FONTSOURCE = """aleo arvo besley bitter bree-serif hepta-slab patua-one rokkitt sanchez oswald zilla-slab
    crete-round solway kameron podkova slabo-27px roboto-condensed barlow-condensed archivo-narrow
    pt-sans-narrow old-standard-tt libre-bodoni domine noto-serif josefin-slab glegoo kreon coustard copse
    saira-condensed rajdhani trocchi cutive tienne stint-ultra-condensed
    lato open-sans work-sans fira-sans-condensed josefin-sans league-gothic cabin-condensed
    encode-sans-condensed yanone-kaffeesatz nunito roboto inter montserrat poppins rubik pt-serif"""
_DEBIAN_FONTS = (
    "RobotoSlab-[RB]*",
    "CharisSIL-[RB]*[rd].ttf",
    "C059-[RB]*[nd].otf",
    "URWBookman-*[ti].otf",
    "NimbusSans*-[RB]*[rd].otf",
    "NimbusRoman-[RB]*[rd].otf",
    "NimbusMonoPS-Bold.otf",
    "P052-Bold.otf",
)


def fetch(folder: Path) -> None:
    """Unpacks every package under `folder`, installing nothing. Skips those already there."""
    folder.mkdir(parents=True, exist_ok=True)
    for package in DEBIAN_PACKAGES:
        if not (folder / package).exists():
            subprocess.run(["apt-get", "download", package], cwd=folder, check=True)
            subprocess.run(
                ["dpkg", "-x", next(folder.glob(f"{package}_*.deb")), folder / package], check=True
            )
    for package in (NPM_DECK, *(f"@fontsource/{family}" for family in FONTSOURCE.split())):
        if not (folder / package).exists():
            packed = subprocess.check_output(["npm", "pack", "--silent", package], cwd=folder, text=True)
            with tarfile.open(folder / packed.strip()) as archive:
                archive.extractall(folder / package, filter="data")


def font_families(folder: Path) -> list[list[Path]]:
    """The upright, printable weights of each family."""
    families = [
        sorted(folder.glob(f"@fontsource/{family}/package/files/{family}-latin-[4-7]00-normal.woff"))
        for family in FONTSOURCE.split()
    ]
    families += [sorted(folder.glob(f"fonts-*/**/{pattern}")) for pattern in _DEBIAN_FONTS]
    return [family for family in families if family]


def cyrillic_font(font: Path) -> Path | None:
    """The file with a font's Cyrillic letters, if it has any. Fontsource ships each script apart."""
    cyrillic = font.with_name(font.name.replace("-latin-", "-cyrillic-"))
    return cyrillic if cyrillic.exists() else None


def photographs(folder: Path) -> list[Path]:
    """Everyday things, none of them a card."""
    return sorted(
        [*folder.glob("opencv-doc/**/examples/data/*.jpg"), *folder.glob("mate-backgrounds/**/nature/*.jpg")]
    )


def gnome_deck(folder: Path, name: str) -> Path:
    return folder / "gnome-cards-data/usr/share/aisleriot/cards" / f"{name}.svgz"


def npm_deck(folder: Path) -> Path:
    return folder / NPM_DECK / "package/cards"
