def exposed(ranks: bytes) -> tuple[int, ...]:
    """The places whose cards have nothing lying on them."""

def removals(ranks: bytes, tops: bytes, cover_pair: bool) -> list[tuple[int, ...]]:
    """Every king and pair that takes a card from the pyramid.

    `tops` holds the ranks of the available pile cards (0 for none), numbered on from the last place.
    """
