"""A poker table as one viewer sees it, ready for the `board` macro."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from companion.night.result import Result
from pyramid_core import Card, poker
from pyramid_core.poker.actions import Bet, Call, Check, Flip, Fold, Forfeit, Raise
from pyramid_core.poker.play.rules import ROUNDS

_SAID = {Check: "checks", Bet: "bets", Call: "calls", Raise: "raises", Fold: "folds", Forfeit: "folds"}


@dataclass(frozen=True)
class Place:
    card: Card | None  # None where the viewer sees its back
    flipped: bool
    latest: bool  # the last card that its owner turned up


@dataclass(frozen=True)
class Seat:
    name: str
    stack: int
    places: list[Place]
    burnt: tuple[Card, ...]  # those that the viewer may see
    folded: bool
    status: str


@dataclass(frozen=True)
class Board:
    table: poker.Table
    hand: poker.Hand | None  # the one being played, or just finished
    seats: list[Seat]  # clockwise, in the same order from hand to hand
    result: Result | None

    @classmethod
    def of(
        cls, game: poker.Game, *, seeing: Collection[str], known: Mapping[str, poker.Pyramid] | None = None
    ) -> "Board":
        """Shows the face-down cards of those in `seeing`. `known` has pyramids that are shown only later."""
        table = game.table
        hand = table.hand or table.last_hand
        if hand is None:
            return cls(table, None, [], None)
        result = Result.of_hand(hand, hand.ruling) if hand.ruling else None
        said = _last_words(game)
        seats = []
        for seat in (hand.seat(name) for name in table.stacks if name in {s.name for s in hand.seats}):
            pyramid = seat.pyramid or (known or {}).get(seat.name)
            cards = (pyramid.cards if pyramid else seat.dealt) if seat.name in seeing else ()
            burnt = tuple(card for card in seat.dealt if card not in cards[:6]) if cards else ()
            status = _status(seat, hand, said.get(seat.name, ""))
            places = _places(seat, cards, marked=not result and not seat.folded)
            seats.append(Seat(seat.name, table.stacks[seat.name], places, burnt, seat.folded, status))
        return cls(table, hand, seats, result)

    @property
    def stage(self) -> str:
        match self.hand and self.hand.phase:
            case "arrange":
                return "Laying the pyramids"
            case "flip" | "bet" if self.hand:
                return f"Round {self.hand.round} of {ROUNDS}"
            case "showdown":
                return "The showdown"
        return "The hand is over"

    @property
    def dealer(self) -> str | None:
        return self.hand.seats[-1].name if self.hand else None


def _places(seat: poker.HandSeat, cards: tuple[Card, ...], *, marked: bool) -> list[Place]:
    flipped = [place for place, _ in seat.flips]
    latest = flipped[-1] if flipped and marked else None
    return [
        Place(cards[place] if cards else face_up, place in flipped, place == latest)
        for place, face_up in enumerate(seat.face_up)
    ]


def _last_words(game: poker.Game) -> dict[str, str]:
    """Each player's last word in the betting, until they flip again."""
    said = {}
    for action in game.actions:
        if isinstance(action, Flip):
            said[action.player] = ""
        elif isinstance(action, Check | Bet | Call | Raise | Fold | Forfeit):
            said[action.player] = _SAID[type(action)]
    return said


def _status(seat: poker.HandSeat, hand: poker.Hand, said: str) -> str:
    if seat.folded:
        return "folded"
    if hand.ruling:
        chips = hand.ruling.payouts[seat.name]
        return f"takes {hand.rules.money.format(chips)}" if chips else ""
    return "all in" if seat.all_in else said
