"""Proofs of loss that a player can check on the table. They need no search, and no order of the stock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from pyramid_core.cards import KING, RANK_NAMES, Card
from pyramid_core.patience.layout import lies_under, lying_on, row_of
from pyramid_core.patience.piles import PileRule
from pyramid_core.patience.position import Position
from pyramid_core.phrases import listed

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
LONGEST_DEADLOCK = 3


@dataclass(frozen=True, eq=False, slots=True)
class Piece:
    """A card that is, or may be, still in play."""

    card: Card
    name: str
    must_go: bool
    place: int | None = None
    pile: PileRule | None = None
    depth: int | None = None
    """How many cards lie on it in a column, or in a waste that will not be turned over again."""

    def is_under(self, other: "Piece") -> bool:
        if self.place is not None and other.place is not None:
            return lies_under(self.place, other.place)
        if self.depth is None or other.depth is None:
            return False
        return self.pile == other.pile and self.depth > other.depth

    @property
    def is_in_stock_or_waste(self) -> bool:
        return self.pile is not None and self.pile.role != "reserve"


Partners = dict[Piece, list[Piece]]


def why_lost(position: Position) -> str | None:
    """A clause that proves the game lost, or None if there is no simple one. Cards may be unknown."""
    if position.is_won:
        return None
    if position.is_over:
        return "no move is left"
    pieces = list(_pieces(position))
    of_rank = {rank: [piece for piece in pieces if piece.card.rank == rank] for rank in range(1, KING)}
    partners = {
        piece: [other for other in of_rank[KING - rank] if _can_meet(position, piece, other)]
        for rank, alike in of_rank.items()
        for piece in alike
    }
    needy = [[piece for piece in alike if piece.must_go] for alike in of_rank.values()]
    if crowds := [crowd for alike in needy if (crowd := _crowd(alike, partners))]:
        crowd = min(crowds, key=len)
        return _tell_shortage(crowd, partners, of_rank[KING - crowd[0].card.rank])
    return _deadlock([pair for alike in needy for pair in _forced_pairs(alike, partners)])


def _pieces(position: Position) -> Iterator[Piece]:
    clear_all = position.rules.goal == "all"
    for place, card in enumerate(position.pyramid):
        if isinstance(card, Card):
            row = f" in row {row_of(place) + 1}" if position.pyramid.count(card) > 1 else ""
            yield Piece(card, f"the {card.pretty}{row}", True, place=place)
    for rule in position.rules.piles:
        stays_in_order = rule.role == "reserve" or (rule.role == "waste" and position.passes_left == 0)
        for depth, card in enumerate(reversed(position.pile(rule.name).cards)):
            if card:
                name = f"the {card.pretty} in {_where(rule)}"
                yield Piece(card, name, clear_all, pile=rule, depth=depth if stays_in_order else None)
    if not position.is_known:
        for card in position.unseen():
            yield Piece(card, f"the unseen {card.pretty}", False)


def _where(rule: PileRule) -> str:
    if rule.name.startswith("reserve"):
        return "the reserve"
    return rule.label.lower() if rule.label[-1].isdigit() else f"the {rule.label.lower()}"


def _can_meet(position: Position, one: Piece, other: Piece) -> bool:
    """Whether the two could ever be removed together."""
    rules = position.rules
    has_pile_pairs = rules.allows_fresh_pair or rules.face_up_stock or rules.waste_pairing or rules.wastes > 1
    if one.is_in_stock_or_waste and other.is_in_stock_or_waste and not has_pile_pairs:
        return False
    if other.is_under(one):
        one, other = other, one
    if not one.is_under(other):
        return True
    if one.place is not None:
        return rules.cover_pair and other.place in lying_on(one.place, rules.rows)
    are_neighbours = one.is_in_stock_or_waste and one.depth == (other.depth or 0) + 1
    return are_neighbours and (rules.waste_pairing or (position.may_pair_in_waste and other.depth == 0))


def _partners_of(group: Sequence[Piece], partners: Partners) -> list[Piece]:
    return list(dict.fromkeys(partner for piece in group for partner in partners[piece]))


def _crowd(alike: Sequence[Piece], partners: Partners) -> tuple[Piece, ...]:
    """The fewest of these cards that have too few partners between them; none if all can be paired (Hall)."""
    choosy = [piece for piece in alike if len(partners[piece]) < len(alike)]
    groups = (group for size in range(len(choosy)) for group in combinations(choosy, size + 1))
    return next((group for group in groups if len(_partners_of(group, partners)) < len(group)), ())


def _tell_shortage(crowd: Sequence[Piece], partners: Partners, wanted: Sequence[Piece]) -> str:
    rank, names = KING - crowd[0].card.rank, listed([piece.name for piece in crowd])
    within_reach = _partners_of(crowd, partners)
    barred = [piece for piece in wanted if piece not in within_reach]
    under = [all(piece.is_under(needy) for needy in crowd) for piece in barred]
    over = [all(needy.is_under(piece) for needy in crowd) for piece in barred]
    in_line = all(piece.is_under(needy) or needy.is_under(piece) for piece in barred for needy in crowd)
    where = "under" if all(under) else "over" if all(over) else "under or over"
    lie = "lies" if len(barred) == 1 else "lie"
    if not in_line:  # both are in the stock or the waste, under rules that never pair two such
        lie, where = "can never be available", "together with"
    every_one = ("both" if len(crowd) == 2 else "all of them") if in_line else "any of them"
    if not wanted:
        return f"no {RANK_NAMES[rank - 1]} is left for {names}"
    if len(crowd) == 1:
        every = {1: "the last", 2: "both"}.get(len(barred)) or f"all {NUMBERS[len(barred)]}"
        remaining = "remaining " * (1 < len(barred) < 4)
        return f"{every} {remaining}{_ranks(rank, len(barred))} {lie} {where} {names}"
    share = f"{names} have only {NUMBERS[len(within_reach)]} {_ranks(rank, len(within_reach))} between them"
    if not barred:
        return share
    others = "the other" if len(barred) == 1 else f"the other {NUMBERS[len(barred)]}"
    return f"{share}: {others} {lie} {where} {every_one}"


def _forced_pairs(alike: Sequence[Piece], partners: Partners) -> Iterator[tuple[Piece, Piece]]:
    """Each card that has one partner it can take without leaving the others too few, with that partner."""
    for piece in alike:
        rest = [other for other in alike if other is not piece]
        free = (
            partner
            for partner in partners[piece]
            if not _crowd(rest, {other: [p for p in partners[other] if p is not partner] for other in rest})
        )
        first = next(free)
        if next(free, None) is None:
            yield piece, first


def _deadlock(forced: Sequence[tuple[Piece, Piece]]) -> str | None:
    """Pairs that have to be made, each of which waits for the next."""
    pairs = list({frozenset(pair): pair for pair in reversed(forced)}.values())
    waits = {
        (pair, other): f"{deep.name} lies under {shallow.name}"
        for pair, other in permutations(pairs, 2)
        for deep in pair
        for shallow in other
        if deep.is_under(shallow)
    }
    for size in range(2, LONGEST_DEADLOCK + 1):
        for ring in permutations(pairs, size):
            links = list(zip(ring, ring[1:] + ring[:1], strict=True))
            if all(link in waits for link in links):
                first, *others = ring
                needs = [f"{first[0].name} has to go with {first[1].name}"]
                needs += [f"{piece.name} with {partner.name}" for piece, partner in others]
                return f"{listed(needs)}, but {listed([waits[link] for link in links])}"
    return None


def _ranks(rank: int, count: int) -> str:
    return RANK_NAMES[rank - 1] + ("" if count == 1 else "es" if rank == 6 else "s")
