"""`catch_up`: the follower's reasoning about a gap, for callers who keep a position of their own."""

from pyramid_core.cards import Card
from pyramid_core.patience.audit import DealError, listed_briefly
from pyramid_core.patience.follow.gaps.gap import Change, Standing, after_gap
from pyramid_core.patience.follow.history.rewriting import tops_of
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.view import Spot
from pyramid_core.patience.game import Game, position_of
from pyramid_core.patience.move import place_name
from pyramid_core.patience.piles import Pile
from pyramid_core.patience.position import Position


def catch_up(position: Game | Position, seen: Game | Position) -> Position:
    """What is certain after a later look at the same game, with any number of fair moves in between.

    `seen` is that look, as from `Position.from_table`. Whatever the fair histories disagree on is unknown in
    the result. Raises DealError if there is no fair history.
    """
    before, seen = position_of(position), position_of(seen)
    if before.rules != seen.rules:
        raise DealError(f"the game is played by the rules {before.rules}, and the look is of {seen.rules}")
    held = _held(before, seen)
    was = spots.dealt_cards(before)
    before = spots.with_dealt_cards(
        before, was | {spot: _better(was[spot], card) for spot, card in held.items()}
    )
    change = Change(
        frozenset(was.keys() - held.keys()),
        tops_of(seen),
        len(seen.stock) if seen.stock_counted else None,
        seen.pass_number if seen.pass_known else None,
    )
    # One look takes a whole pyramid with no waste for a new deal, but so it is just after a redeal.
    changes = [change, change._replace(stock_size=None, pass_number=None)][: 2 if seen.deck else 1]
    for change in changes:
        if after := after_gap(Standing.of(before), change, may_be_fresh=True):
            return after.position.check()
    raise DealError(
        "no fair moves lead from that position to this look: check the cards and the stock's size"
    )


def _better(known: Card | None, seen: Card | None) -> Card | None:
    return known if known and (known.suit or not seen) else seen


def _held(before: Position, seen: Position) -> dict[Spot, Card | None]:
    """The dealt cards in the look, which have to be among those that were there."""
    for name in spots.reserves(seen.rules):
        old, now = before.pile(name), seen.pile(name)
        if not now.counted:
            tops = [
                at for at, card in enumerate(old.cards) if now.top and (not card or card.could_be(now.top))
            ]
            if len(tops) == 1:
                seen = seen.with_pile(name, Pile((*old.cards[: tops[0]], now.top)))
        if not (old.counted and seen.pile(name).counted):
            raise DealError(f"both looks have to give every card of {name}")
    was, held = spots.dealt_cards(before), spots.dealt_cards(seen)
    strays = [
        place_name(spots.place_of(spot))
        for spot, card in held.items()
        if spot not in was or (card and (old_card := was[spot]) and not card.could_be(old_card))
    ]
    if strays:
        raise DealError(f"the look shows cards that were not there before, at {listed_briefly(strays)}")
    return held
