"""Where the cards lie. `Position` adds the moves and the notation; the referee needs only this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from pyramid_core.cards import Card
from pyramid_core.errors import InputError, quoted
from pyramid_core.patience.move import Place
from pyramid_core.patience.piles import UNKNOWN, Pile, PileName, PyramidCard
from pyramid_core.patience.rules import Rules


@dataclass(frozen=True, slots=True, repr=False)
class State:
    rules: Rules
    pyramid: tuple[PyramidCard, ...]
    """Apex first, each row left to right; None is an emptied place, and UNKNOWN a card that is not known."""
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
    side_piles: tuple[Pile, ...] = ()
    """One for each of `rules.side_piles`: further wastes, the reserve, the columns."""

    @classmethod
    def deal(cls, deck: Sequence[Card | None], rules: Rules) -> Self:
        """Lays a whole deck out (P2), with None for each unknown card. The result is not checked."""
        cards, places = tuple(deck), rules.places
        pyramid = cards[:places] if all(cards) else tuple(card or UNKNOWN for card in cards[:places])
        side_piles = tuple([Pile(tuple(cards[at] for at in rule.dealt)) for rule in rules.side_piles])
        return cls(rules, pyramid, cards[52 * rules.packs - rules.stock_size :], side_piles=side_piles)

    @property
    def deck(self) -> tuple[Card | None, ...] | None:
        """The cards in the order that they were dealt, if no move has been made yet."""
        deck = [self.card_at(place) for place in range(len(self.pyramid))]
        deck += [None] * (52 * self.rules.packs - len(deck))
        for rule in self.rules.piles:
            for at, card in zip(rule.dealt, self.pile(rule.name).cards, strict=False):
                deck[at] = card
        return tuple(deck) if self == self.deal(deck, self.rules) else None

    @property
    def piles(self) -> dict[PileName, Pile]:
        """Each of `rules.piles` by name, the stock too with its top last."""
        return {rule.name: self.pile(rule.name) for rule in self.rules.piles}

    def pile(self, name: PileName) -> Pile:
        if name == "stock":
            return Pile(self.stock[::-1], self.stock_counted)
        if name == "waste":
            return Pile(self.waste, self.waste_counted)
        return self.side_piles[self._side_index(name)]

    def with_pile(self, name: PileName, pile: Pile) -> Self:
        """The same but for one pile. The result is not checked."""
        if name == "stock":
            return replace(self, stock=pile.cards[::-1], stock_counted=pile.counted)
        if name == "waste":
            return replace(self, waste=pile.cards, waste_counted=pile.counted)
        at = self._side_index(name)
        return replace(self, side_piles=(*self.side_piles[:at], pile, *self.side_piles[at + 1 :]))

    def _side_index(self, name: PileName) -> int:
        for index, rule in enumerate(self.rules.side_piles):
            if rule.name == name:
                return index
        raise InputError(f"the rules {self.rules} have no pile called {quoted(name)}")

    def cards_in_play(self) -> list[Card | None]:
        """The cards of the pyramid and of every pile, with None for each unknown one."""
        cards = [None if card is UNKNOWN else card for card in self.pyramid if card]
        return [*cards, *self.stock, *self.waste, *(card for pile in self.side_piles for card in pile.cards)]

    @property
    def score(self) -> int:
        """The number of cards removed from the pyramid (P9)."""
        return self.pyramid.count(None)

    @property
    def is_known(self) -> bool:
        """Whether every card in play is known, and where it lies."""
        return (
            self.stock_counted
            and self.waste_counted
            and all(self.stock)
            and all(self.waste)
            and UNKNOWN not in self.pyramid
            and all(pile.is_known for pile in self.side_piles)
        )

    @property
    def waste_top(self) -> Card | None:
        return self.waste[-1] if self.waste else None

    @property
    def stock_top(self) -> Card | None:
        """The stock's top card, if the rules lay it face up."""
        return self.stock[0] if self.stock and self.rules.face_up_stock else None

    @property
    def passes_left(self) -> int | None:
        """How many more redeals are allowed; None if there is no limit."""
        return None if self.rules.passes is None else self.rules.passes - self.pass_number

    @property
    def may_pair_in_waste(self) -> bool:
        """Whether the waste's top card may now go with the one under it, if they make 13 (P6)."""
        return self.rules.waste_pairing or (self.fresh and self.rules.allows_fresh_pair)

    def card_at(self, place: Place) -> Card | None:
        """The card in a place or on top of a pile; None if there is none there, or it is not known."""
        if isinstance(place, int):
            card = self.pyramid[place] if 0 <= place < len(self.pyramid) else None
            return None if card is UNKNOWN else card
        if place == "under":
            return self.waste[-2] if len(self.waste) > 1 else None
        return self.stock_top if place == "stock" else self.pile(place).top
