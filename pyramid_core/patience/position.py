"""A position, and the moves that lead on from it. This is where P3 to P9 are written."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from pyramid_core.cards import KING, Card, parse_card
from pyramid_core.patience import _layout, audit, referee
from pyramid_core.patience.move import DRAW, REDEAL, Move, Pile, Place
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.text import notation, svg


@dataclass(frozen=True, slots=True, repr=False)
class Position:
    """Everything on the table, as far as it is known."""

    rules: Rules
    pyramid: tuple[Card | None, ...]
    """Apex first, each row left to right; None is an emptied place."""
    stock: tuple[Card | None, ...] = ()
    """Top first; None is an unknown card."""
    waste: tuple[Card | None, ...] = ()
    """Top last; None is an unknown card."""
    discards: tuple[Card, ...] = ()
    """The cards known to be out of play, in order of rank."""
    pass_number: int = 1
    fresh: bool = False
    """The last move was a draw (P6)."""
    stock_counted: bool = True
    """False if any number of unknown cards may lie under those in `stock`."""
    waste_counted: bool = True
    """False if any number of unknown cards may lie under those in `waste`."""
    pass_known: bool = True
    """False if `pass_number` is only the earliest pass that this can be."""

    @staticmethod
    def parse(text: str, rules: RulesLike | None = None) -> "Position":
        """A whole deck, a pyramid alone, or a game in progress. `rules` overrides any that the text names."""
        from pyramid_core.patience.text.deals import (
            read_deal,  # it builds positions, so it imports this module
        )

        return read_deal(text, rules)

    @staticmethod
    def from_table(
        pyramid: Iterable[Card | str | None],
        *,
        waste: Card | str | None = None,
        stock_top: Card | str | None = None,
        rules: RulesLike = "standard",
        stock_size: int | None = None,
        pass_number: int | None = None,
    ) -> "Position":
        """What one look at a table shows. A whole pyramid with no waste is taken for a new deal."""
        rules = Rules.parse(rules)
        places = tuple(None if card is None else parse_card(card) for card in pyramid)
        top = () if stock_top is None or not rules.face_up_stock else (parse_card(stock_top),)
        if all(places) and waste is None and stock_size in (None, rules.stock_size):
            stock_size, pass_number = rules.stock_size, pass_number or 1
        if stock_size not in (None, *range(len(top), rules.stock_size + 1)):
            raise audit.DealError(
                f"the stock holds {len(top)} to {rules.stock_size} cards, not {stock_size!r}"
            )
        return Position(
            rules,
            places,
            stock=top + (None,) * ((stock_size or 0) - len(top)),
            waste=() if waste is None else (parse_card(waste),),
            pass_number=1 if pass_number is None else pass_number,
            stock_counted=stock_size is not None,
            waste_counted=waste is None,
            pass_known=pass_number is not None or rules.passes == 1,
        ).check()

    def check(self) -> "Position":
        """Returns the position, or raises DealError naming whatever makes it impossible."""
        audit.check(self)
        return self

    # What can be seen

    @property
    def score(self) -> int:
        """The number of cards removed from the pyramid (P9)."""
        return self.pyramid.count(None)

    @property
    def is_won(self) -> bool:
        if any(self.pyramid):
            return False
        return self.rules.goal == "pyramid" or (self.is_known and not self.stock and not self.waste)

    @property
    def is_over(self) -> bool:
        return not self.legal_moves() and (self.is_won or not self.asks)

    @property
    def is_known(self) -> bool:
        """Whether every card in play is known, and where it lies."""
        return self.stock_counted and self.waste_counted and all(self.stock) and all(self.waste)

    @property
    def waste_top(self) -> Card | None:
        return self.waste[-1] if self.waste else None

    @property
    def stock_top(self) -> Card | None:
        """The stock's top card, if the rules lay it face up."""
        return self.stock[0] if self.stock and self.rules.face_up_stock else None

    @property
    def asks(self) -> Pile | None:
        """A pile whose top card the player can see and we do not know. A move like "waste 4c" tells it."""
        if self.is_won:
            return None
        if not self.waste_top and (self.waste or not self.waste_counted):
            return "waste"
        if self.rules.face_up_stock and not self.stock_top and (self.stock or not self.stock_counted):
            return "stock"
        return None

    @property
    def passes_left(self) -> int | None:
        """How many more redeals are allowed; None if there is no limit."""
        return None if self.rules.passes is None else self.rules.passes - self.pass_number

    def exposed(self) -> tuple[int, ...]:
        """The places whose cards have nothing lying on them (P3)."""
        return _layout.exposed(ranks_of(self.pyramid))

    def card_at(self, place: Place) -> Card | None:
        if isinstance(place, int):
            return self.pyramid[place] if 0 <= place < len(self.pyramid) else None
        if place == "under":
            return self.waste[-2] if len(self.waste) > 1 else None
        return self.waste_top if place == "waste" else self.stock_top

    def unseen(self) -> tuple[Card, ...]:
        """The cards that an unknown card could be. Suits are left out where they cannot be told."""
        return audit.missing(self.rules, (*self.pyramid, *self.stock, *self.waste, *self.discards))

    def view(self) -> "Position":
        """The position as the player knows it: on the first pass, nobody has seen the stock."""
        shown = self.stock[: self.rules.face_up_stock] if self.pass_number == 1 else self.stock
        discards = self.discards + self.unseen() if self.is_known else self.discards
        hidden = (None,) * (len(self.stock) - len(shown))
        return replace(self, stock=shown + hidden, discards=audit.in_order(discards))

    # Moves

    def legal_moves(self) -> list[Move]:
        """Kings, pairs within the pyramid, pairs with the piles, and last a draw or redeal."""
        if self.is_won:
            return []
        removals = self._removals()
        moves = self._as_moves(removals)
        if self.rules.must_play and any(isinstance(places[0], int) for places in removals):
            return moves
        if not moves and self.rules.passes is None and self._drawing_is_futile():
            return moves
        if self.stock or not self.stock_counted:
            moves.append(DRAW)
        if not self.stock and (self.waste or not self.waste_counted) and self.passes_left != 0:
            moves.append(REDEAL)
        return moves

    def resolve(self, move: Move | str) -> Move:
        """The legal move that is meant, or an error that gives the reason and the rule."""
        return referee.resolve(self, move)

    def move_at(self, *places: Place) -> Move:
        """The legal removal of the cards in these places, or an error as from `resolve`."""
        return referee.resolve_places(self, places)

    def after(self, move: Move | str) -> "Position":
        return self.apply(self.resolve(move))

    def apply(self, move: Move) -> "Position":
        """Like `after` without the check, for a move from `legal_moves` or `resolve`."""
        if move.kind == "remove":
            return self._without(move)
        if move.kind == "show":
            return self._showing(move.places[0], move.cards)
        if move.kind == "draw":
            drawn = move.cards or self.stock[:1] or (None,)
            return replace(self, stock=self.stock[1:], waste=self.waste + drawn, fresh=True)
        # Under an uncounted waste, the cards that we know come after we cannot say how many others.
        return replace(
            self,
            stock=self.waste if self.waste_counted else (),
            stock_counted=self.waste_counted,
            waste=(),
            waste_counted=True,
            pass_number=self.pass_number + 1,
            fresh=False,
        )

    def _removals(self) -> list[tuple[Place, ...]]:
        rules = self.rules
        stock, waste, under = ranks_of((self.stock_top, self.waste_top, self.card_at("under")))
        piles: dict[int, Place] = {len(self.pyramid): "stock", len(self.pyramid) + 1: "waste"}
        found = _layout.removals(ranks_of(self.pyramid), bytes((stock, waste)), rules.cover_pair)
        removals: list[tuple[Place, ...]] = []
        if waste == KING:
            removals.append(("waste",))
        if stock == KING:
            removals.append(("stock",))
        removals += [tuple(piles.get(place, place) for place in places) for places in found]
        if stock and waste and stock + waste == KING:
            removals.append(("stock", "waste"))
        may_dig = rules.waste_pairing or (self.fresh and not rules.face_up_stock)
        if may_dig and waste and under and waste + under == KING:
            removals.append(("waste", "under"))
        return removals

    def _as_moves(self, removals: list[tuple[Place, ...]]) -> list[Move]:
        taken = [{card: at for at in places if (card := self.card_at(at))} for places in removals]
        alike = Counter(map(frozenset, taken))
        moves = []
        for cards in taken:
            ambiguous: tuple[Place, ...] = ()
            if alike[frozenset(cards)] > 1:
                twins = [other for other in taken if other.keys() == cards.keys()]
                ambiguous = tuple(at for card, at in cards.items() if any(t[card] != at for t in twins))
            moves.append(Move("remove", tuple(cards), tuple(cards.values()), ambiguous))
        return moves

    def _drawing_is_futile(self) -> bool:
        """P8. Going round the stock offers each card to the pyramid, and to its neighbour."""
        if not self.is_known:
            return False
        pile, pyramid = ranks_of(self.waste + self.stock), ranks_of(self.pyramid)
        useful = {KING} | {KING - pyramid[place] for place in self.exposed()}
        return useful.isdisjoint(pile) and all(a + b != KING for a, b in pairwise(pile))

    def _without(self, move: Move) -> "Position":
        pyramid = list(self.pyramid)
        for place in move.places:
            if isinstance(place, int):
                pyramid[place] = None
        from_waste = ("waste" in move.places) + ("under" in move.places)
        return replace(
            self,
            pyramid=tuple(pyramid),
            stock=self.stock["stock" in move.places :],
            waste=self.waste[: len(self.waste) - from_waste],
            discards=audit.in_order(self.discards + move.cards),
            fresh=False,
        )

    def _showing(self, pile: Place, top: tuple[Card, ...]) -> "Position":
        if pile == "stock":
            return replace(self, stock=top + self.stock[1:], stock_counted=self.stock_counted or not top)
        return replace(self, waste=self.waste[:-1] + top, waste_counted=self.waste_counted or not top)

    # Writing it down

    def one_line(self) -> str:
        """The same as `str`, short enough for an address or a database."""
        return notation.write_line(self)

    def __str__(self) -> str:
        return notation.write(self)

    def __repr__(self) -> str:
        return f"Position.parse({self.one_line()!r})"

    def _repr_svg_(self) -> str:
        return svg.svg(self)


def ranks_of(cards: Iterable[Card | None]) -> bytes:
    """One byte a card, as the compiled code takes them; 0 stands for None."""
    return bytes([card.rank if card else 0 for card in cards])
