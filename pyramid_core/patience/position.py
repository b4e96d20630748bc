"""A position, and the moves that lead on from it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from operator import attrgetter
from typing import Self

from pyramid_core.cards import Card, CardLike
from pyramid_core.patience import _moves, audit, looks, news, referee
from pyramid_core.patience.audit import DealError
from pyramid_core.patience.looks import Seen
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.piles import PileName, Unknown
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.state import State
from pyramid_core.patience.text import deals, notation


class Position(State):
    """Everything on the table, as far as it is known. It is immutable, and cheap to hash and to compare."""

    __slots__ = ()

    @staticmethod
    def parse(text: str, rules: RulesLike | None = None) -> "Position":
        """A whole deck, a pyramid alone, or a game in progress. `rules` overrides any that the text names."""
        return _as_position(deals.read_state(text, rules))

    @staticmethod
    def from_table(
        pyramid: Iterable[Seen],
        *,
        waste: CardLike | Unknown | None = None,
        stock_top: CardLike | Unknown | None = None,
        rules: RulesLike = "standard",
        stock_size: int | None = None,
        pass_number: int | None = None,
        piles: Mapping[PileName, Seen | list[Seen]] | None = None,
    ) -> "Position":
        """What one look at a table shows. A whole pyramid with no waste is taken for a new deal.

        None is an empty place, and UNKNOWN or "??" a card that was not made out. `piles` gives any pile by
        name: its top card, or a list of the cards that show, top last.
        """
        seen = {"waste": waste, "stock": stock_top, **(piles or {})}
        return looks.one_look(Position, Rules.parse(rules), pyramid, seen, stock_size, pass_number).check()

    def check(self) -> "Position":
        """Returns the position, or raises DealError naming whatever makes it impossible."""
        audit.check(self)
        return self

    def with_rules(self, rules: RulesLike) -> "Position":
        """The same cards under other rules. A new deal is dealt again if the piles differ."""
        rules = Rules.parse(rules)
        same_pyramid = (rules.rows, rules.packs) == (self.rules.rows, self.rules.packs)
        if same_pyramid and rules.side_piles != self.rules.side_piles and (deck := self.check().deck):
            return Position.deal(deck, rules)
        return replace(self, rules=rules)

    # What can be seen

    @property
    def is_won(self) -> bool:
        return _moves.is_won(self)

    @property
    def is_over(self) -> bool:
        return not self.legal_moves() and self.asks is None

    @property
    def asks(self) -> Place | None:
        """A card that the player can see and we do not know, by its pile or its place in the pyramid.

        A move like "waste 4c" or "7.3 4c" tells it. The apex is place 0, so compare the answer with None.
        """
        return news.question(self)

    def exposed(self) -> tuple[int, ...]:
        """The places whose cards have nothing lying on them (P3)."""
        return _moves.exposed(self.pyramid)

    def unseen(self) -> tuple[Card, ...]:
        """The cards that an unknown card could be. Suits are left out where they cannot be told."""
        return audit.unseen(self)

    def view(self) -> "Position":
        """The position as the player knows it, without the stock on the first pass or any face-down row."""
        pyramid, stock, discards = looks.shown_pyramid(self), looks.shown_stock(self), self.discards
        if self.is_known and len(self.cards_in_play()) + len(discards) < 52 * self.rules.packs:
            discards += self.unseen()
        return replace(self, pyramid=pyramid, stock=stock, discards=audit.in_order(discards))

    # Moves

    def legal_moves(self) -> list[Move]:
        """Kings, pairs within the pyramid, pairs with the piles, and last a draw or redeal."""
        return _moves.legal_moves(self)

    def resolve(self, move: Move | str) -> Move:
        """The legal move that is meant, or an error that gives the reason and the rule."""
        return referee.resolve(self, move)

    def move_at(self, *places: Place) -> Move:
        """The legal removal of the cards in these places, or an error as from `resolve`."""
        return referee.resolve_places(self, places)

    def after(self, move: Move | str) -> "Position":
        return _moves.apply(self, _moves.find_legal(self, move) or self.resolve(move))

    def apply(self, move: Move) -> "Position":
        """Like `after` without the check, for a move from `legal_moves` or `resolve`."""
        return _moves.apply(self, move)

    def __hash__(self) -> int:
        return _moves.fingerprint(self)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    # Writing it down

    def one_line(self) -> str:
        """The same as `str`, short enough for an address or a database."""
        return notation.write_line(self)

    def __str__(self) -> str:
        return notation.write(self)

    def __repr__(self) -> str:
        return f"Position.parse({self.one_line()!r})"

    def _repr_svg_(self) -> str:
        return notation.svg(self.view())


def read_deals(text: str | Iterable[str], rules: RulesLike | None = None) -> Iterator[Position | DealError]:
    """Each deal or position in a text, in order. One that cannot be read gives its error, and the rest go on.

    An open file, or any other source of lines, is read only as far as it is needed.
    A "Rules:" line holds until the next one, unless `rules` overrides them all.
    """
    for deal in deals.read_states(text, rules):
        yield deal if isinstance(deal, DealError) else _as_position(deal)


_fields_of = attrgetter(*(field.name for field in fields(State)))


def _as_position(state: State) -> Position:
    return Position(*_fields_of(state))
