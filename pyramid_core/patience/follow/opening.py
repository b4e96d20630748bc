"""Takes up a game from a single view: a new deal, or one that is under way."""

from dataclasses import replace

from pyramid_core.cards import Card
from pyramid_core.patience.audit import in_order
from pyramid_core.patience.follow.record import Record, fitting
from pyramid_core.patience.follow.search import Search
from pyramid_core.patience.follow.view import Glimpse, View
from pyramid_core.patience.layout import lying_on
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules

MOST_UNREAD = 3


def opening(view: View, rules: Rules, earlier: Position | None = None) -> Record | None:
    """A record that starts from this view, or None if too little of it can be read.

    `earlier` is where this same game was lost sight of. Its pass and its discards still hold.
    """
    glimpses = list(view.pyramid)
    for place in reversed(range(rules.places)):
        if not glimpses[place] and any(glimpses[at] for at in lying_on(place, rules.rows)):
            glimpses[place] = Glimpse()  # a covered card is not a removed card
    there = {place: glimpse for place, glimpse in enumerate(glimpses) if glimpse}
    unread = sum(not glimpse.cards for glimpse in there.values())
    if unread > min(MOST_UNREAD, len(there) / 3) or not there:
        return None
    cards: list[Card | None] = [None] * rules.places
    for place in sorted(
        there, key=lambda at: (not there[at].sure, not there[at].rank_sure, not there[at].cards)
    ):
        so_far = Position(rules, tuple(cards))
        # An unread card gets a stand-in. It is never shown or hinted at, and goes once the card is read.
        cards[place] = fitting(so_far, there[place].cards) or Card(so_far.unseen()[0].rank)
    pass_number = earlier.pass_number if earlier and earlier.pass_known else None
    start = Position.from_table(cards, rules=rules, pass_number=pass_number)
    if view.waste:
        start = replace(start, stock=(), stock_counted=False, waste_counted=False)
        start = replace(start, pass_known=rules.passes == 1 or pass_number is not None)
    if earlier and not start.stock_counted:
        start = _with_discards(start, earlier, view)
    piles = replace(view, pyramid=tuple(glimpses), waste=view.waste and replace(view.waste, changed=None))
    news = Search(start, piles, fouls=False).news()
    return Record((start,)).extended(news)


def _with_discards(start: Position, earlier: Position, view: View) -> Position:
    taken = [card for card, now in zip(earlier.pyramid, start.pyramid, strict=True) if card and not now]
    on_piles = [glimpse.cards[0] for glimpse in (view.waste, view.stock_top) if glimpse and glimpse.cards]
    for card in (*earlier.discards, *taken):
        if fitting(start, [card]) == card and not any(map(card.could_be, on_piles)):
            start = replace(start, discards=in_order((*start.discards, card)))
    return start


def is_half_dealt(view: View) -> bool:
    """Whether the cards stop short as they do during a deal, which goes row by row from the apex."""
    dealt = len(view.pyramid) - view.pyramid.count(None)
    return not view.waste and dealt < len(view.pyramid) and all(view.pyramid[:dealt])


def is_another_pyramid(view: View, dealt: Position) -> bool:
    """Whether most of the cards in view are not those that were dealt to their places."""
    pairs = zip(view.pyramid, dealt.pyramid, strict=True)
    agree = [glimpse.rank == card.rank for glimpse, card in pairs if glimpse and glimpse.cards and card]
    return len(agree) >= 3 and sum(agree) < len(agree) / 2
