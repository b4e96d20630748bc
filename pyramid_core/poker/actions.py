"""Everything that can happen at a table. A game is a list of these.

Actions are immutable values. Cards in them are kept as text, so each is plain JSON as it stands.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from typing import Any, ClassVar

from pyramid_core.cards import Card, CardsLike
from pyramid_core.errors import InputError
from pyramid_core.poker.money import MAX_CHIPS, whole_chips
from pyramid_core.poker.ranking.pack import poker_cards
from pyramid_core.poker.ranking.pyramid import Pyramid, PyramidLike
from pyramid_core.poker.showdown.names import checked_name
from pyramid_core.poker.showdown.settlement import RowWinners

__all__ = [
    "Adjust",
    "AllowRebuys",
    "Arrange",
    "Bet",
    "Call",
    "Check",
    "Count",
    "Deal",
    "End",
    "Flip",
    "Fold",
    "Forfeit",
    "Join",
    "Leave",
    "Paid",
    "Raise",
    "Rebuy",
    "Rename",
    "Settled",
    "Show",
    "SitIn",
    "SitOut",
    "Void",
    "Winners",
]


class IllegalAction(InputError):  # noqa: N818
    """An action that the rules do not allow just now."""


class ByName(dict[str, Any]):
    """Something for each player. It is hashable and read-only, as the action that holds it is."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __setitem__(self, name: str, value: Any) -> None:
        raise TypeError("an action cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return ByName, (dict(self),)


_KINDS: dict[str, type["Action"]] = {}


@dataclass(frozen=True)
class Action:
    """The base of all actions. `do` is the word that stands for the kind in JSON."""

    do: ClassVar[str]

    def __init_subclass__(cls, do: str = "") -> None:
        if do:
            cls.do = do
            _KINDS[do] = cls

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None or field.default is not None:
                try:
                    object.__setattr__(self, field.name, _PLAIN[field.name](value))
                except (TypeError, AttributeError) as error:
                    raise InputError(f"'{field.name}' of '{self.do}' is not in the right form") from error

    def to_json(self) -> dict[str, Any]:
        """The action as plain data, such as {"do": "bet", "player": "Ann"}."""
        values = {field: getattr(self, field.name) for field in fields(self)}
        given = {field.name: _as_json(value) for field, value in values.items() if value != field.default}
        return {"do": self.do, **given}

    @staticmethod
    def from_json(data: object) -> "Action":
        """The action that `to_json` wrote. Anything else is refused."""
        if not isinstance(data, Mapping) or not isinstance(data.get("do"), str) or data["do"] not in _KINDS:
            raise InputError(f"an action needs 'do', which is one of {', '.join(_KINDS)}")
        kind = _KINDS[data["do"]]
        given = {key: value for key, value in data.items() if key != "do"}
        for key in given.keys() - {field.name for field in fields(kind)}:
            raise InputError(f"'{kind.do}' takes no '{key}'")
        for field in fields(kind):
            if field.default is MISSING and field.name not in given:
                raise InputError(f"'{kind.do}' needs '{field.name}'")
        return kind(**given)


@dataclass(frozen=True)
class PlayerAction(Action):
    player: str


@dataclass(frozen=True)
class Deal(Action, do="deal"):
    """Starts a hand and takes the antes (K1). Without cards, the hand only keeps the score.

    Those named in `without` miss this one hand. The button moves as if they had played.
    """

    cards: Mapping[str, CardsLike] | None = None
    without: Sequence[str] = ()


@dataclass(frozen=True)
class Arrange(PlayerAction, do="arrange"):
    """Lays six of the dealt cards and burns the rest (K2)."""

    pyramid: PyramidLike


@dataclass(frozen=True)
class Flip(PlayerAction, do="flip"):
    """Turns up place 0 to 5 (K3). A card that is turned `early` is the player's next flip (K12)."""

    place: int
    card: Card | str | None = None  # for a scorekeeper, who does not know it
    early: bool = False


@dataclass(frozen=True)
class BettingAction(PlayerAction):
    """A turn in a betting round (K4). A player who is short of the amount goes all in (K9)."""


class Check(BettingAction, do="check"):
    """Passes, with nothing to call."""


class Bet(BettingAction, do="bet"):
    """Makes the round's first bet."""


class Call(BettingAction, do="call"):
    """Matches the bet."""


class Raise(BettingAction, do="raise"):
    """Matches the bet, and adds one more."""


class Fold(BettingAction, do="fold"):
    """Gives up the hand (K10)."""


class Forfeit(PlayerAction, do="forfeit"):
    """Folds a player at any time, as for a pyramid rearranged after the lock (K12)."""


class Void(Action, do="void"):
    """Calls the hand a misdeal: all chips go back, and the button stays (K12)."""


@dataclass(frozen=True)
class Paid(Action, do="paid"):
    """Stands for all of a hand's betting: what each player paid, ante included, and who folded."""

    paid: Mapping[str, int]
    folded: Sequence[str] = ()


@dataclass(frozen=True)
class Show(Action, do="show"):
    """The showdown, by the pyramids of those still in."""

    pyramids: Mapping[str, PyramidLike]


@dataclass(frozen=True)
class Winners(Action, do="winners"):
    """The showdown, by the winners of the three rows in each pot, the main pot first."""

    pots: Sequence[RowWinners]


@dataclass(frozen=True)
class Settled(Action, do="settled"):
    """A whole hand from its stored figures, which are taken as they are and not ruled on again."""

    paid: Mapping[str, int]
    payouts: Mapping[str, int]


@dataclass(frozen=True)
class Rebuy(PlayerAction, do="rebuy"):
    """Buys more chips."""

    chips: int


class AllowRebuys(Action, do="allow-rebuys"):
    """Turns a freezeout into a game with rebuys, even once one player has every chip (K11)."""


@dataclass(frozen=True)
class Join(PlayerAction, do="join"):
    """Takes the seat on the left of `after`, or else the last seat. One who left may come back."""

    chips: int
    after: str | None = None


class SitOut(PlayerAction, do="sit-out"):
    """Keeps a seat and a stack, but is not dealt in."""


class SitIn(PlayerAction, do="sit-in"):
    """Is dealt in again."""


class Leave(PlayerAction, do="leave"):
    """Gives up a seat. The stack still counts when the night is settled."""


@dataclass(frozen=True)
class Rename(PlayerAction, do="rename"):
    """Goes by another name from now on."""

    name: str


@dataclass(frozen=True)
class Count(Action, do="count"):
    """Sets stacks to what was counted, for a table that bets with real chips. The total must hold."""

    stacks: Mapping[str, int]


@dataclass(frozen=True)
class Adjust(Action, do="adjust"):
    """Adds to stacks, or takes from them, and carries the opposite as an adjustment. No net changes."""

    changes: Mapping[str, int]


class End(Action, do="end"):
    """Ends the game at the present stacks (K11)."""


def _names(names: str | Iterable[str]) -> tuple[str, ...]:
    return (checked_name(names),) if isinstance(names, str) else tuple(map(checked_name, names))


def _by_name(plain: Callable[[Any], object]) -> Callable[[Mapping[str, Any]], ByName]:
    def entry(name: str, value: Any) -> tuple[str, object]:
        checked_name(name)
        try:
            return name, plain(value)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error

    return lambda values: ByName(entry(name, value) for name, value in values.items())


def _cards(cards: CardsLike) -> str:
    return " ".join(map(str, poker_cards(cards)))


def _card(card: Card | str) -> str:
    return _cards([card])


def _pyramid(cards: PyramidLike) -> str:
    return str(Pyramid.of(cards))


def _place(place: int) -> int:
    if type(place) is not int or not 0 <= place <= 5:
        raise InputError("a place in a pyramid is a number from 0, the top, to 5")
    return place


def _pots(pots: Sequence[RowWinners]) -> tuple[tuple[tuple[str, ...], ...], ...]:
    if any(isinstance(rows, str) for rows in pots):
        raise InputError("winners come as a list with one (top, middle, bottom) for each pot")
    return tuple(tuple(map(_names, rows)) for rows in pots)


def _as_json(value: object) -> object:
    if isinstance(value, tuple):
        return list(map(_as_json, value))
    return dict(value) if isinstance(value, dict) else value


_amounts = _by_name(lambda chips: whole_chips(chips, "the amount"))

# How each field is checked and made plain, whichever action it is in.
_PLAIN: dict[str, Callable[[Any], object]] = {
    "after": checked_name,
    "card": _card,
    "cards": _by_name(_cards),
    "changes": _by_name(lambda chips: whole_chips(chips, "an adjustment", least=-MAX_CHIPS)),
    "chips": lambda chips: whole_chips(chips, "a buy-in", least=1),
    "early": bool,
    "folded": _names,
    "name": checked_name,
    "paid": _amounts,
    "payouts": _amounts,
    "place": _place,
    "player": checked_name,
    "pots": _pots,
    "pyramid": _pyramid,
    "pyramids": _by_name(_pyramid),
    "stacks": _amounts,
    "without": _names,
}
