"""Takes up a game from a single view: a new deal, or one that is under way."""

from dataclasses import replace
from itertools import product

from pyramid_core.cards import Card
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import certain_rank
from pyramid_core.patience.follow.seen.view import Glimpse, Spot, View
from pyramid_core.patience.piles import Pile, PileName
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules

MOST_UNREAD = 3  # cards in a frame of video. With more, a better frame is awaited.
FEWEST_TO_PLACE_THEMSELVES = 7  # cards. Fewer show too little of the pyramid's shape to be placed by it.


def held_spots(view: View, rules: Rules) -> set[Spot]:
    """A covered card is not a removed card."""
    return spots.with_spots_under(spot for spot in spots.all_spots(rules) if view.at(spot))


def laid_out(rules: Rules, dealt: dict[Spot, Card | None], tops: dict[PileName, Card | None]) -> Position:
    """A table with no known past. If every dealt card is there and no waste, it is taken for a new deal."""
    position = spots.with_dealt_cards(Position.deal([None] * 52 * rules.packs, rules), dealt)
    is_new = len(dealt) == len(spots.all_spots(rules)) and tops.keys() <= {"stock"}
    if is_new or not rules.stock_size:
        return replace(position, stock=(tops.get("stock"), *position.stock[1:])[: rules.stock_size])
    position = replace(position, stock=(), stock_counted=rules.face_up_stock, pass_known=rules.passes == 1)
    for name, card in tops.items():
        position = position.with_pile(name, Pile((card,), counted=False))
    return position


def is_legible(view: View, rules: Rules) -> bool:
    blank = laid_out(rules, dict.fromkeys(held_spots(view, rules)), {})
    held, exposed = spots.dealt_cards(blank), blank.exposed()
    face_up = [
        view.at(spot) for spot in held if not rules.face_down or isinstance(spot, tuple) or spot in exposed
    ]
    unread = sum(not (glimpse and glimpse.cards) for glimpse in face_up)
    return any(view.pyramid) and (view.is_photo or unread <= min(MOST_UNREAD, len(face_up) / 3))


def is_half_dealt(view: View, rules: Rules) -> bool:
    """Whether the cards stop short as they do during a deal, which goes row by row from the apex."""
    dealt = len(view.pyramid) - view.pyramid.count(None)
    is_short = not all(map(view.at, spots.all_spots(rules)))
    return is_short and all(view.pyramid[:dealt]) and not any(map(view.top, spots.wastes(rules)))


def is_another_deal(view: View, start: Position) -> bool:
    """Whether most of the cards in view are not those that were dealt to their spots."""
    pairs = ((view.at(spot), card) for spot, card in spots.dealt_cards(start).items())
    agree = [glimpse.rank == card.rank for glimpse, card in pairs if glimpse and glimpse.cards and card]
    return len(agree) >= 3 and sum(agree) < len(agree) / 2


def reserve_names(view: View, start: Position) -> dict[PileName, PileName]:
    """The game's name for each reserve pile of a view. One picture cannot tell which have been emptied."""
    names, dealt = spots.reserves(start.rules), spots.dealt_cards(start)

    def likeness(seen_as: PileName, name: PileName) -> float:
        pairs = (
            (seen.cards[:1], dealt.get((name, at))) for at, seen in enumerate(view.piles.get(seen_as, ()))
        )
        agree = sum((read[0].rank == card.rank) + (read[0] == card) for read, card in pairs if read and card)
        return agree + (seen_as == name) / 2

    renamed: dict[PileName, PileName] = {}
    for seen_as, name in sorted(
        product(names, names), key=lambda pair: (-likeness(*pair), not view.top(pair[0]))
    ):
        if seen_as not in renamed and name not in renamed.values():
            renamed[seen_as] = name
    return renamed


def placed_by_name(view: View, position: Position) -> View:
    """A photo's last few cards, each in the place that it was dealt to. One left over is the waste's top."""
    rules, waste = position.rules, view.top("waste")
    seen = [glimpse for glimpse in (*view.pyramid, waste) if glimpse]
    if len(seen) > FEWEST_TO_PLACE_THEMSELVES or spots.face_up_talon(rules) != ("waste",) or rules.face_down:
        return view
    if rules.packs > 1 or not all(glimpse.sure for glimpse in seen):
        return view
    places = {card: at for at, card in enumerate(position.pyramid) if isinstance(card, Card)}
    if (
        not all(card.suit and certain_rank(card) for card in places)
        or len(places) + position.score < rules.places
    ):
        return view
    pyramid: list[Glimpse | None] = [None] * rules.places
    others = []
    for glimpse in seen:
        if glimpse.cards[0] in places:
            pyramid[places[glimpse.cards[0]]] = glimpse
        elif glimpse.cards[0] in position.discards:
            return view  # a move taken back, or the heap of discards
        else:
            others.append(glimpse)
    placed = replace(view, pyramid=tuple(pyramid)).with_top("waste", others[0] if others else None)
    is_whole = all(map(placed.at, held_spots(placed, rules)))
    return placed if is_whole and len(others) <= 1 else view
