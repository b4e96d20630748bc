"""Says which of the piles that the rules describe each pile on the table is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pyramid_core.patience import Rules
from pyramid_core.patience.piles import PileName
from vision.arrays import Floats
from vision.detect.cards import within
from vision.patience.arrangement import CARD_HEIGHT, PILE_STEP, ROW_STEP, arrangement, fan_size
from vision.patience.piles import BESIDE, DetectedPile, legibility, turn_between

# Set on rendered tables. Distances are in card widths between middles.
SIDE_BY_SIDE = 3.6  # an app may put a button between its stock and its waste
_UNMOVED = 0.6  # from where a pile was in an earlier picture: less than halfway to its neighbour
_WIDEST_STEP = 1.5  # from one waste to the next
_AS_NEAR = 1.25  # a ratio of distances from the stock, within which either pile could be the waste
_LATE = 8, 12  # cards gone, by when an empty stock is likelier than an empty waste: with one pass, and more
_UNTIDY_WORTH, _STOCK_WORTH = 0.4, 0.9  # in choosing the wastes' line, where a neat pile is worth 1
_LEFT_FIRST, _TOP_FIRST = (1, 0.3), (0.1, 1)  # weights across and down, for putting piles in order

# Set on rendered tables. Distances are in card widths between middles.
_JUST_BELOW = 2.9  # the bottom row, with no room for another row of cards between
_WIDEST_ROW_STEP = 1.6  # from one pile of a row to the next
_HIGHER = 1.05  # than its neighbours: more than two missed cards would explain
_COLUMN_STEP, _COLUMN_WIDTH = 0.25, 0.4  # a column's cards are at least so far down, and at most so far aside
_DEPTH_WEIGHT = 0.45  # beside 1 across: a column whose first cards were missed seems to begin lower down
_WASTE_WORTH, _BELOW_BONUS = 0.3, 0.2  # in choosing a row, where any other pile is worth 1
_LIKELY, _LEGIBLE = 0.5, 0.95  # chances that an index was read right
_THROWN = np.radians(20)  # no two cards of a column are turned so far apart
_FEWEST_ON_END = 3  # reserve cards one below another: two could be one of them and the waste
_PLAIN_ROW = 3  # piles, beside which one by itself is more likely the discards

# Set on rendered tables. Distances are in card widths between middles.
NEXT_TO = 1.9  # with no room for a card between
OFF_LINE, _SLANT = 0.55, 0.07  # how far a pile may be off a row, and how much more for each width along it
_LEAST_STEP = 1.0


class Bearings(NamedTuple):
    """What the pyramid tells of the piles about it."""

    axes: Floats  # the apex's middle, and a card's width rightward and downward from there
    base: float  # how far down its bottom row is, or was
    removed: int
    on_screen: bool = False


@dataclass
class Assignment:
    named: dict[PileName, DetectedPile] = field(default_factory=dict)
    doubtful: set[PileName] = field(default_factory=set)
    """Those that could as well be some other pile."""
    middles: dict[PileName, Floats] = field(default_factory=dict)
    """Where each pile belongs, as far as is known: emptied ones too, and a face-down stock."""
    left_over: list[DetectedPile] = field(default_factory=list)

    def name(self, name: PileName, pile: DetectedPile, *, doubtful: bool = False) -> None:
        self.named[name] = pile
        self.middles.setdefault(name, pile.top.middle)
        self.left_over.remove(pile)
        if doubtful:
            self.doubtful.add(name)


def name_piles(
    piles: Sequence[DetectedPile],
    backs: Sequence[Floats],
    pyramid: Bearings,
    rules: Rules,
    known: Mapping[PileName, Floats],
) -> Assignment:
    """`backs` are the middles of face-down piles, and `known` says where piles were in an earlier picture."""
    axes = pyramid.axes
    names = {role: [p.name for p in rules.piles if p.role == role] for role in ("stock", "waste", "reserve")}
    result = Assignment(
        middles={p.name: known[p.name] for p in rules.piles if p.name in known}, left_over=list(piles)
    )
    for name, middle in result.middles.items():
        near = [pile for pile in result.left_over if pile.distance(middle) < _UNMOVED]
        if near and (name != "stock" or rules.face_up_stock):
            result.name(name, min(near, key=lambda pile: pile.distance(middle)))
    stocks = [] if rules.face_up_stock or not names["stock"] else list(backs)
    if names["reserve"] and not known.keys() >= {*names["reserve"]}:
        _name_reserve(result, names["reserve"], stocks, pyramid, rules)
    if rules.face_up_stock:
        if "stock" not in known:
            _name_face_up_stock(result, pyramid, rules)
        stocks = [result.middles["stock"]] if "stock" in result.middles else []
    if len(names["waste"]) > 1:
        if not known.keys() >= {*names["waste"]}:
            _name_wastes(result, names["waste"], stocks, axes, rules)
    elif names["waste"] and "waste" not in result.named:
        _name_waste(result, stocks, fan_size(rules))
    if stocks and not rules.face_up_stock:
        near_to = result.middles.get("waste", result.middles.get("stock", axes[0]))
        result.middles["stock"] = min(stocks, key=lambda stock: float(np.hypot(*stock - near_to)))
    return result


def _name_waste(result: Assignment, stocks: Sequence[Floats], fan: int) -> None:
    """The pile beside the stock. Failing that a neat one elsewhere, though it might be the discards."""
    piles = sorted(result.left_over, key=lambda pile: (bool(pile.patch), pile.distance_to_nearest(stocks)))
    if beside := [
        pile for pile in piles if pile.distance_to_nearest(stocks) < (NEXT_TO if pile.patch else BESIDE)
    ]:
        first, *others = (pile.distance_to_nearest(stocks) for pile in beside)
        result.middles.pop("waste", None)
        # Of two face-down piles, the one beside a heap may be no stock.
        is_suspect = len(stocks) > 1 and beside[0].is_heap
        result.name(
            "waste", beside[0], doubtful=is_suspect or any(other < _AS_NEAR * first for other in others)
        )
    elif "waste" in result.middles:
        return  # its place is known, and is empty
    elif stocks:
        if neat := [pile for pile in piles if pile.top.corners and pile.is_neat(fan)]:
            result.name("waste", neat[0], doubtful=True)
    elif piles := [pile for pile in piles if not (pile.patch and pile.is_heap)]:
        # The stock is used up, or in the player's hand.
        neatest = min(
            piles,
            key=lambda pile: (not pile.top.corners, pile.is_heap, not pile.is_neat(fan), len(pile.cards)),
        )
        rivals = [pile for pile in result.left_over if pile is not neatest and pile.top.corners]
        result.name("waste", neatest, doubtful=bool(rivals) or not neatest.is_neat(fan))


def _name_face_up_stock(result: Assignment, pyramid: Bearings, rules: Rules) -> None:
    """It looks just like the waste, so it is taken to be the left of the two.

    An app that puts both in its lower right corner has the stock outermost, under the player's thumb.
    """
    piles = [pile for pile in result.left_over if not (pile.patch and pile.is_heap)]
    pairs = sorted(combinations(piles, 2), key=lambda pair: pair[0].distance(pair[1].top.middle))
    neat = [pile for pile in piles if pile.is_neat()]
    if pairs and pairs[0][0].distance(pairs[0][1].top.middle) < SIDE_BY_SIDE:
        chosen = list(pairs[0])
    else:
        chosen = (
            neat
            if len(neat) == 2
            else sorted(piles, key=lambda pile: (bool(pile.patch), pile not in neat))[:1]
        )
    chosen.sort(key=lambda pile: float(within(pyramid.axes, pile.top.middle) @ _LEFT_FIRST))
    if pyramid.on_screen and chosen:
        across, down = within(pyramid.axes, np.mean([pile.top.middle for pile in chosen], 0))
        if across > PILE_STEP and down > pyramid.base + 1:
            chosen.reverse()
    is_waste = len(chosen) == 1 and _is_lone_waste(chosen[0], pyramid, rules)
    for name, pile in zip(("stock", "waste")[is_waste:], chosen, strict=False):
        if name not in result.named:
            result.name(name, pile, doubtful=True)


def _is_lone_waste(pile: DetectedPile, pyramid: Bearings, rules: Rules) -> bool:
    """Not a face-up stock: cards show under it, the guide has the waste there, or the game is well on."""
    at, guided = within(pyramid.axes, pile.top.middle), arrangement(rules)
    from_stock, from_waste = (np.hypot(*at - guided[name]) for name in ("stock", "waste"))
    is_loose = sum(legibility(card) > _LIKELY for card in pile.cards) > 1
    if is_loose or min(from_stock, from_waste) < _UNMOVED:
        return is_loose or bool(from_waste < from_stock)
    return pyramid.removed >= _LATE[rules.passes != 1]


def _name_wastes(
    result: Assignment, names: list[PileName], stocks: Sequence[Floats], axes: Floats, rules: Rules
) -> None:
    """They lie in a line that leads away from the stock, or else from the left or the top."""
    piles = [*result.named.values(), *result.left_over]
    piles = [
        pile for pile in piles if not (pile.patch and pile.is_heap) and pile is not result.named.get("stock")
    ]
    piles = [p for p in piles if p in result.left_over or any(result.named.get(name) is p for name in names)]
    points = within(axes, np.array([*(pile.top.middle for pile in piles), *stocks]).reshape(-1, 2))
    worth = [_UNTIDY_WORTH if pile.is_heap or pile.patch else 1 for pile in piles] + [_STOCK_WORTH] * len(
        stocks
    )
    line, along = best_line(points, np.array(worth), reach=(len(names) + 0.5) * _WIDEST_STEP, turns=(0, 1))
    stock = next((float(points[at, along]) for at in line if at >= len(piles)), None)
    line = [at for at in line if at < len(piles)]
    if stock is not None:
        line = sorted(
            sorted(line, key=lambda at: abs(points[at, along] - stock))[: len(names)], key=line.index
        )
    if not line or (stock is None and len(line) == 1 and piles[line[0]].is_heap):
        return
    line = without_outliers(line, points[:, along], (len(names) - 1) * NEXT_TO)[: len(names)]
    way = -1 if stock is not None and stock > points[line, along].mean() else 1
    line = line[::way]
    xs = way * points[line, along]
    step = step_along(xs if stock is None else np.sort([*xs, way * stock]), PILE_STEP)
    slots = number_along(
        xs, step, arrangement(rules)[names[0]][along] if stock is None else way * stock + step, len(names)
    )
    is_spanned = slots[-1] - slots[0] == len(names) - 1
    by_slot = dict(zip(slots, (piles[at] for at in line), strict=True))
    _name_line(
        result, names, by_slot, way * step * axes[1 + along], way < 0 or (stock is None and not is_spanned)
    )


def _name_reserve(
    result: Assignment, names: list[PileName], stocks: Sequence[Floats], pyramid: Bearings, rules: Rules
) -> None:
    """Reserve cards and columns lie in rows. Which of them is which makes no difference to the game."""
    axes = pyramid.axes
    rows = _reserve_rows(result.left_over, stocks, axes, pyramid.base, rules)
    if len(rows) == 1:
        piles, xs, along, may_be_waste = rows[0]
        step = step_along(xs, ROW_STEP)
        slots = number_along(xs, step, arrangement(rules)[names[0]][along] * step / ROW_STEP, len(names))
        _name_line(result, names, dict(zip(slots, piles, strict=True)), step * axes[1 + along], may_be_waste)
    else:
        rows.sort(key=lambda row: float(within(axes, row.piles[0].top.middle) @ _TOP_FIRST))
        in_order = [(pile, len(row.piles) == 1) for row in rows for pile in row.piles]
        for name, (pile, is_lone) in zip([n for n in names if n not in result.named], in_order, strict=False):
            result.name(name, pile, doubtful=is_lone)


def _name_line(
    result: Assignment, names: list[PileName], piles: Mapping[int, DetectedPile], step: Floats, doubtful: bool
) -> None:
    for slot, name in enumerate(names):
        nearest = min(piles, key=lambda other: abs(other - slot))
        if slot == nearest and name not in result.named and piles[slot] in result.left_over:
            result.name(name, piles[slot], doubtful=doubtful)
        elif not doubtful:
            first_card = min(
                (card.middle for card in piles[nearest].cards), key=lambda at: float(at @ (-step[1], step[0]))
            )
            result.middles.setdefault(name, first_card + (slot - nearest) * step)


class _PileRow(NamedTuple):
    piles: list[DetectedPile]
    xs: Floats  # how far along it each begins
    along: int  # 0 if it runs rightward, and 1 if downward
    may_be_waste: bool


def _reserve_rows(
    unnamed: Sequence[DetectedPile], stocks: Sequence[Floats], axes: Floats, base: float, rules: Rules
) -> list[_PileRow]:
    """The best row first. `base` is how far down the pyramid's bottom row is, or was."""
    piles = [pile for pile in unnamed if _could_be_reserve(pile, axes, rules)]
    beside = [pile for pile in unnamed if any(_is_beside(pile, stock, axes) for stock in stocks)]
    waste = min(beside, key=lambda pile: pile.distance_to_nearest(stocks), default=None)
    has_waste = not rules.stock_size or waste is not None
    # The pile beside the stock may yet be the end of a row that leads on from it.
    if waste and waste in piles and sum(pile.distance(waste.top.middle) < NEXT_TO for pile in piles) == 1:
        piles.remove(waste)
    rows: list[_PileRow] = []
    free = sum(rule.role == "reserve" for rule in rules.piles)
    reach = _WIDEST_ROW_STEP * free
    while piles and free:
        points = np.array([_beginning(pile, axes) for pile in piles])
        is_below = (points[:, 1] > base + OFF_LINE) & (points[:, 1] < base + _JUST_BELOW)
        worth = np.where([pile is waste for pile in piles], _WASTE_WORTH, 1) + _BELOW_BONUS * is_below
        line, along = _best_row(points, worth, reach, rules)
        line = sorted(sorted(line, key=lambda at: -worth[at])[:free], key=line.index)
        # One by itself may be the waste or the discards, unless it is just below the pyramid.
        is_lone = len(line) == 1 and not is_below[line[0]]
        is_stray = is_lone and (not has_waste or piles[line[0]].patch or (rules.columns and rows))
        if worth[line].max() < 1 or is_stray:
            break
        may_be_waste = len(line) == 1 and not has_waste
        rows.append(_PileRow([piles[at] for at in line], points[line, along], along, may_be_waste))
        piles, free = [pile for at, pile in enumerate(piles) if at not in line], free - len(line)
    return [row for row in rows if len(row.piles) > 1 or len(rows[0].piles) < _PLAIN_ROW]


def _beginning(pile: DetectedPile, axes: Floats) -> Floats:
    """The middle of its highest card."""
    middles = within(axes, np.array([card.middle for card in pile.cards]))
    return np.asarray(middles[middles[:, 1].argmin()])


def _best_row(points: Floats, worth: Floats, reach: float, rules: Rules) -> tuple[list[int], int]:
    if not rules.columns:
        return best_line(points, worth, reach, turns=(0,) if len(points) < _FEWEST_ON_END else (0, 1))
    line, along = best_line(points * (1, _DEPTH_WEIGHT), worth, reach, turns=(0,))
    if len(line) > 1:  # a column that begins higher up is the discards
        line = [at for at in line if points[at, 1] > _level_beside(points, line, at) - _HIGHER]
    return line, along


def _is_beside(pile: DetectedPile, stock: Floats, axes: Floats) -> bool:
    """Next to it and level with it. One that is above it may be of the reserve's row."""
    return (
        pile.distance(stock) < NEXT_TO and abs(float((pile.top.middle - stock) @ axes[2])) < CARD_HEIGHT / 2
    )


def _level_beside(points: Floats, line: list[int], at: int) -> float:
    """Where the higher of the two nearest in the line begins."""
    nearest = sorted(set(line) - {at}, key=lambda other: abs(points[other, 0] - points[at, 0]))
    return float(points[nearest[:2], 1].min())


def _could_be_reserve(pile: DetectedPile, axes: Floats, rules: Rules) -> bool:
    cards = [card for card in pile.cards if legibility(card) > _LEGIBLE]
    if len(cards) < 2:
        return not pile.is_heap
    if not rules.columns or any(turn_between(a.frame, b.frame) > _THROWN for a, b in combinations(cards, 2)):
        return False
    across, down = np.ptp(within(axes, np.array([card.middle for card in cards])), axis=0)
    return bool(down > _COLUMN_STEP * (len(cards) - 1) and across < _COLUMN_WIDTH)


def best_line(points: Floats, worth: Floats, reach: float, turns: Sequence[int]) -> tuple[list[int], int]:
    """The points of most worth that lie in a row (0) or one below another (1), in order; and which it is."""
    best: tuple[float, list[int], int] = 0, [], 0
    for along in turns:
        for point in points:
            offsets = np.abs(points - point)
            on_line = (offsets[:, 1 - along] < OFF_LINE + _SLANT * offsets[:, along]) & (
                offsets[:, along] < reach
            )
            if worth[on_line].sum() > best[0]:
                best = (
                    worth[on_line].sum(),
                    sorted(np.flatnonzero(on_line).tolist(), key=lambda at: points[at, along]),
                    along,
                )
    return best[1:]


def without_outliers(line: list[int], xs: Floats, length: float) -> list[int]:
    """Drops whichever end lies further off, until the line is no longer than this."""
    while len(line) > 2 and np.ptp(xs[line]) > length:
        gaps = np.abs(np.diff(xs[line]))
        line = line[1:] if gaps[0] > gaps[-1] else line[:-1]
    return line


def step_along(xs: Floats, usual: float) -> float:
    """The distance between neighbours in a line that may have gaps."""
    gaps = np.diff(xs)
    if not len(gaps):
        return usual
    step = float(np.median(gaps[gaps < NEXT_TO])) if (gaps < NEXT_TO).any() else usual
    return max(_LEAST_STEP, float(gaps.sum() / np.rint(gaps / (step or usual)).clip(1).sum()))


def number_along(xs: Floats, step: float, start: float, count: int) -> list[int]:
    """Numbers from 0 for piles in a line whose first place is at about `start`."""
    slots = np.concatenate([[0], np.rint(np.diff(xs) / step).clip(1).cumsum()]).astype(int)
    if slots[-1] >= count:
        slots = np.arange(len(xs))
    first = round(float(np.mean((xs - start) / step - slots)))
    return list(map(int, slots + np.clip(first, 0, count - 1 - slots[-1])))
