"""What one player can see of a hand. Advice is given a View and nothing else, so it cannot peek."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyramid_core.cards import Card, CardsLike
from pyramid_core.errors import InputError
from pyramid_core.poker.actions import Bet, Raise
from pyramid_core.poker.money import Money, whole_chips
from pyramid_core.poker.play.hand import Hand
from pyramid_core.poker.ranking.pack import check_players, poker_cards, refuse_repeats
from pyramid_core.poker.ranking.pyramid import Pyramid, PyramidLike

FaceUp = tuple[Card | None, ...]
FaceUpLike = str | Sequence[Card | str | None]


@dataclass(frozen=True, slots=True, init=False)
class View:
    """A player's own cards, everyone's face-up cards, and the price of staying in.

    `opponents` are those still in, each as six places with None or "?" for a card that is face down:
    "? / Kd ? / ? ? ?". `folded` are the cards that folded players left face up, and `players` is how many
    were dealt in. `pot` is what this player could win before calling, and `flipped` their own face-up places.
    """

    pyramid: Pyramid
    opponents: tuple[FaceUp, ...]
    flipped: tuple[int, ...]
    burnt: tuple[Card, ...]
    folded: tuple[Card, ...]
    players: int
    pot: int
    to_call: int
    may_raise: bool
    money: Money

    def __init__(
        self,
        pyramid: PyramidLike,
        opponents: Iterable[FaceUpLike],
        *,
        flipped: Iterable[int] = (),
        burnt: CardsLike = (),
        folded: CardsLike = (),
        players: int | None = None,
        pot: int = 0,
        to_call: int = 0,
        may_raise: bool = True,
        money: Money | None = None,
    ) -> None:
        others, places = tuple(map(_face_up, opponents)), set(flipped)
        if not places <= set(range(6)):
            raise InputError("a place in a pyramid is a number from 0, the top, to 5")
        fields = {
            "pyramid": Pyramid.of(pyramid),
            "opponents": others,
            "flipped": tuple(place for place in range(6) if place in places),
            "burnt": poker_cards(burnt),
            "folded": poker_cards(folded),
            "players": len(others) + 1 if players is None else players,
            "pot": whole_chips(pot, "the pot"),
            "to_call": whole_chips(to_call, "the amount to call"),
            "may_raise": may_raise,
            "money": money or Money(),
        }
        for name, value in fields.items():
            object.__setattr__(self, name, value)
        self._check()

    @classmethod
    def of(cls, hand: Hand, name: str) -> "View":
        """What a player sees of a hand that was dealt with cards."""
        seat = hand.seat(name)
        if seat.pyramid is None or seat.folded:
            raise InputError(f"{name} has {'folded' if seat.folded else 'no pyramid to give advice on'}")
        others = [other for other in hand.seats if other is not seat]
        on_turn = hand.turn == name and hand.phase == "bet"
        to_call = hand.to_call if on_turn else 0
        # Going all in, a player wins no more from each of the others than they have put in themselves (K9).
        at_stake = seat.paid + seat.stack
        return cls(
            seat.pyramid,
            [other.face_up for other in others if not other.folded],
            flipped=[place for place, _ in seat.flips],
            burnt=seat.burnt,
            folded=[card for other in others if other.folded for card in other.face_up if card],
            players=len(hand.seats),
            pot=sum(min(other.paid, at_stake) for other in hand.seats),
            to_call=to_call,
            may_raise=on_turn and any(isinstance(action, Bet | Raise) for action in hand.legal_actions()),
            money=hand.rules.money,
        )

    @property
    def deal(self) -> int:
        return 6 + len(self.burnt)

    @property
    def even_share(self) -> float:
        """What each player still in would expect, if no card were known."""
        return 1 / (len(self.opponents) + 1)

    def _check(self) -> None:
        check_players(self.players, self.deal)
        if not 0 < len(self.opponents) < self.players:
            raise InputError(f"at a table of {self.players}, 1 to {self.players - 1} opponents can be in")
        if len(self.folded) > 6 * (self.players - 1 - len(self.opponents)):
            raise InputError("more cards are folded than the folded players had: say how many were dealt in")
        mine = {
            "your pyramid": self.pyramid.cards,
            "your burnt cards": self.burnt,
            "the folded cards": self.folded,
        }
        refuse_repeats(mine | {f"opponent {n}'s pyramid": cards for n, cards in enumerate(self.opponents, 1)})


def _face_up(places: FaceUpLike) -> FaceUp:
    if isinstance(places, str):
        places = places.replace("/", " ").replace(",", " ").replace("?", " ? ").split() or ["?"] * 6
    if len(places) != 6:
        raise InputError("an opponent's pyramid has six places, with ? for a card that is face down")
    return tuple(None if card is None or card == "?" else poker_cards([card])[0] for card in places)
