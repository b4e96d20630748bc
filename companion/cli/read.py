"""`pyramid-cards read`: the cards in a picture."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pyramid_core import InputError
from pyramid_core.patience import Rules
from pyramid_core.patience.layout import split_rows

if TYPE_CHECKING:
    from vision import PatienceTable, Sighting
    from vision.detect.corners import Scan
    from vision.reading import Reading


@click.command()
@click.argument("picture", type=Path)
@click.option(
    "--as",
    "kind",
    type=click.Choice(["patience", "showdown", "cards"]),
    help="What the picture shows. Without this, the first of the three that fits.",
)
@click.option("--rules", metavar="R", default="standard", help="For patience: a preset and any house rules.")
@click.option(
    "--draw", "drawing", type=Path, metavar="OUT.png", help="Draw what each stage of the reader saw."
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
def command(picture: Path, kind: str | None, rules: str, drawing: Path | None, as_json: bool) -> None:
    """List the cards in a picture."""
    # Only now, so that --help works where OpenCV cannot load.
    from vision.detect.corners import scan
    from vision.pictures import load_picture
    from vision.reading import read_as, sightings_in, to_json

    chosen = Rules.parse(rules)
    if drawing and (drawing.suffix.lower() != ".png" or drawing.resolve() == picture.resolve()):
        raise InputError("--draw needs the name of a .png file other than the picture")
    seen = scan(load_picture(picture))
    reading: Reading = []
    try:
        reading = read_as(kind, seen, chosen)
    finally:  # a picture that was refused is the one that most needs explaining
        if drawing:
            _draw(drawing, seen, sightings_in(reading))
    click.echo(json.dumps(to_json(reading)) if as_json else "\n".join(_in_words(reading)))


def _draw(path: Path, seen: "Scan", sightings: Sequence["Sighting"]) -> None:
    from vision.drawing import draw_stages

    try:
        path.write_bytes(draw_stages(seen, sightings))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def _in_words(reading: "Reading") -> Iterator[str]:
    """Remarks are comments, so that `hint` and `settle` can read the rest back."""
    from vision import PatienceTable, Showdown
    from vision.reading import advice_in, sightings_in

    if isinstance(reading, PatienceTable):
        yield from _patience(reading)
    elif isinstance(reading, Showdown):
        for number, pyramid in enumerate(reading, 1):
            yield f"Player {number}: {' / '.join(' '.join(map(_name, row)) for row in split_rows(pyramid))}"
    else:
        yield " ".join(map(_name, reading)) or "# No cards were found."
    if doubts := [seen for seen in sightings_in(reading) if seen.card and not seen.sure]:
        yield f"# Hard to read: {' '.join(map(_name, doubts))}"
    yield from (f"# {advice}" for advice in advice_in(reading))


def _patience(table: "PatienceTable") -> Iterator[str]:
    yield f"Rules: {table.rules}"
    for row in split_rows(table.pyramid):
        yield "  " * (table.rules.rows - len(row)) + "  ".join(map(_name, row))
    if table.rules.reserve:
        reserve = [table.piles[pile.name] for pile in table.rules.piles if pile.role == "reserve"]
        yield f"Reserve: {' '.join(_name(cards[-1] if cards else None) for cards in reserve)}"
    for pile in table.rules.piles:
        cards = table.piles.get(pile.name, ())[::-1]
        label = f"{pile.label} (top first)" if len(cards) > 1 else pile.label
        if pile.shows == "top" and cards:
            yield f"{label}: {' '.join(map(_name, cards))} ..."
        elif pile.shows == "all" and table.rules.columns:
            yield f"{label}: {' '.join(map(_name, cards)) or '--'}"


def _name(seen: "Sighting | None") -> str:
    return str(seen.card or "??") if seen else "--"
