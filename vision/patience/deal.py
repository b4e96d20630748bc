"""A whole deal from pictures: the table as it was dealt, and then the stock's order."""

from collections.abc import Iterable, Iterator, Sequence

from pyramid_core import Card
from pyramid_core.patience.partial_deck import PartialDeck
from pyramid_core.patience.rules import Rules
from vision.detect.sighting import Sighting
from vision.layout.places import LayoutError
from vision.patience.photo import read_patience
from vision.patience.stock import read_spread
from vision.patience.table import PatienceTable
from vision.video.recordings import is_recording, settled_frames


def read_dealt(picture: bytes, rules: Rules) -> tuple[PartialDeck, tuple[str, ...]]:
    """The pyramid and any reserve or columns, with the reader's advice."""
    table = read_patience(picture, rules)
    dealt = dict(enumerate(table.pyramid))
    for rule in rules.piles:
        if rule.role == "reserve":
            is_whole = len(table.piles[rule.name]) == len(rule.dealt)
            dealt |= zip(
                rule.dealt, table.piles[rule.name] if is_whole else [None] * len(rule.dealt), strict=True
            )
    if gone := sum(seen is None for seen in dealt.values()):
        raise LayoutError(
            f"This is not a whole deal: {gone} of its places show no card. Take the picture before the first "
            "move, or type the game as it stands."
        )
    return PartialDeck.of(rules, *_cards([dealt[at] for at in sorted(dealt)])), table.advice


def with_stock_from(deck: PartialDeck, files: Iterable[bytes]) -> PartialDeck:
    """Goes on with the stock, from a picture of it spread out, or screenshots or a recording of its draws."""
    cards = list(deck.stock)
    while cards and cards[-1] is None:
        cards.pop()
    doubtful = [at - deck.stock_start for at in deck.doubtful if at >= deck.stock_start]
    # A suit says for certain that a card has been seen before, as on a second pass.
    are_unique = deck.rules.packs == 1
    for file in files:
        for look, may_repeat in _looks(file, deck.rules):
            shown, unsure = _cards(look)
            for at in range(_overlap(cards, shown) if may_repeat else 0, len(shown)):
                card = shown[at]
                if not (
                    are_unique and card and card.suit and card in (*deck.cards[: deck.stock_start], *cards)
                ):
                    doubtful += [len(cards)] * (at in unsure)
                    cards.append(card)
    return deck.with_stock(cards, doubtful)


def _looks(file: bytes, rules: Rules) -> Iterator[tuple[Sequence[Sighting], bool]]:
    """The cards of each picture in the order drawn, and whether the first of them may be old news."""
    if is_recording(file):
        yield from ((_drawn(table), True) for table in _tables_in(file, rules))
        return
    try:
        table = read_patience(file, rules)
    except LayoutError:
        yield read_spread(file, rules.packs), False
    else:
        yield _drawn(table), rules.face_up_stock


def _tables_in(recording: bytes, rules: Rules) -> Iterator[PatienceTable]:
    table = None
    for frame in settled_frames(recording):
        try:
            table = read_patience(frame, rules, like=table)
        except LayoutError:
            continue  # a menu, or a hand in the way
        yield table
    if table is None:
        raise LayoutError("No pyramid could be made out anywhere in this recording.")


def _drawn(table: PatienceTable) -> list[Sighting]:
    rules = table.rules
    in_a_draw = rules.draw // rules.wastes
    wastes = [
        seen for rule in rules.piles if rule.role == "waste" for seen in table.piles[rule.name][-in_a_draw:]
    ]
    return [*wastes, *table.piles.get("stock", ())]


def _cards(sightings: Sequence[Sighting | None]) -> tuple[list[Card | None], list[int]]:
    """Each card as far as it is sure, and the indices of those whose very rank is in doubt."""
    cards = [
        (seen.card if seen.sure else Card(seen.card.rank)) if seen and seen.card else None
        for seen in sightings
    ]
    return cards, [at for at, seen in enumerate(sightings) if seen and not seen.rank_sure]


def _overlap(known: Sequence[Card | None], shown: Sequence[Card | None]) -> int:
    """How many of the first cards shown are the last ones known."""
    for count in range(min(len(known), len(shown)), 0, -1):
        pairs = zip(known[-count:], shown, strict=False)
        if all(old.could_be(new) if old and new else old == new for old, new in pairs):
            return count
    return 0
