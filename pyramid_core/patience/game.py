"""A game: a starting position and a list of moves."""

from collections.abc import Iterable

from pyramid_core.cards import CardLike, clean_pack, parse_cards
from pyramid_core.patience import _moves
from pyramid_core.patience.audit import DealError
from pyramid_core.patience.move import IllegalMoveError, Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike


class Game:
    """A game of Pyramid Patience, from a deck, a printed position or a `Position`.

    Without `rules`, those that the deal names are used, or else `standard`.
    """

    __slots__ = ("_moves", "_positions")

    def __init__(self, deal: str | Iterable[CardLike] | Position, rules: RulesLike | None = None) -> None:
        self._positions = [_starting_position(deal, rules)]
        self._moves: list[Move] = []

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def start(self) -> Position:
        return self._positions[0]

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(self._moves)

    @property
    def positions(self) -> tuple[Position, ...]:
        """The position before each of `moves`, and then the present one."""
        return tuple(self._positions)

    @property
    def is_won(self) -> bool:
        return self.position.is_won

    @property
    def is_over(self) -> bool:
        return self.position.is_over

    @property
    def score(self) -> int:
        return self.position.score

    def legal_moves(self) -> list[Move]:
        return _moves.legal_moves(self._positions[-1])

    def play(self, move: Move | str) -> Move:
        """Makes a move and returns it. A refused move changes nothing."""
        position = self._positions[-1]
        legal = _moves.find_legal(position, move) or position.resolve(move)
        self._positions.append(_moves.apply(position, legal))
        self._moves.append(legal)
        return legal

    def undo(self) -> Move:
        """Takes back the last move and returns it."""
        if not self._moves:
            raise IllegalMoveError("there is no move to take back")
        self._positions.pop()
        return self._moves.pop()

    def copy(self) -> "Game":
        twin = Game.__new__(Game)
        twin._positions, twin._moves = self._positions.copy(), self._moves.copy()
        return twin

    __copy__ = copy

    def __str__(self) -> str:
        return str(self.position)

    def __repr__(self) -> str:
        return f"<Game of {self.rules}: {len(self._moves)} moves, score {self.score}>"

    def _repr_svg_(self) -> str:
        return self.position._repr_svg_()


def _starting_position(deal: str | Iterable[CardLike] | Position, rules: RulesLike | None) -> Position:
    if isinstance(deal, str):
        chosen = Rules.parse(rules or "standard")
        if cards := clean_pack(deal, chosen.packs):
            return Position.deal(cards, chosen)
        return Position.parse(deal, rules)
    if isinstance(deal, Position):
        return (deal if rules is None else deal.with_rules(rules)).check()
    if isinstance(deal, Iterable) and not isinstance(deal, bytes):
        return _starting_position(" ".join(map(str, parse_cards(deal))), rules)
    raise DealError(f"a game starts from text, cards or a Position, not {type(deal).__name__}")


def position_of(game: Game | Position) -> Position:
    """The present position of whichever a caller passed, checked."""
    if isinstance(game, Game):
        return game.position
    if isinstance(game, Position):
        return game.check()
    raise DealError(f"expected a Game or a Position, not {type(game).__name__}")
