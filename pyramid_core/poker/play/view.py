"""What one player can see of a hand. Advice is given a View and nothing else, so it cannot peek."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pyramid_core.cards import Card, CardsLike
from pyramid_core.errors import InputError, require
from pyramid_core.poker.actions import Action, Arrange, Bet, Call, Check, Flip, Fold, Raise
from pyramid_core.poker.money import Money, whole_chips
from pyramid_core.poker.play.betting import HandSeat
from pyramid_core.poker.play.hand import Event, Hand, Phase
from pyramid_core.poker.play.rules import Rules
from pyramid_core.poker.ranking.pack import check_players, poker_cards, refuse_repeats
from pyramid_core.poker.ranking.pyramid import Pyramid, PyramidLike, every_pyramid

FaceUp = tuple[Card | None, ...]
FaceUpLike = str | Sequence[Card | str | None]


class SeatView(NamedTuple):
    """What everyone can see of one seat. `stack` is what is behind, and `paid` includes the ante."""

    name: str
    stack: int
    paid: int
    folded: bool
    face_up: FaceUp


@dataclass(frozen=True, slots=True, init=False)
class View:
    """A player's own cards, everyone's face-up cards, and the price of staying in.

    `opponents` are those still in, each as six places with None or "?" for a card that is face down:
    "? / Kd ? / ? ? ?". `folded` are the cards that folded players left face up, and `players` is how many
    were dealt in. `pot` is what this player could win before calling, and `flipped` their own face-up places.

    A view from `View.of` also has all else that is public, from `name` on. One that is made from the cards
    alone has no `seats`, and nothing is read into how its hand was played.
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
    name: str = field(init=False)
    seats: tuple[SeatView, ...] = field(init=False, repr=False)  # from the dealer's left
    history: tuple[Event, ...] = field(init=False, repr=False)
    rules: Rules = field(init=False, repr=False)
    round: int = field(init=False)
    phase: Phase = field(init=False)
    turn: str | None = field(init=False)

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
        self._fill(**fields, name="", seats=(), history=(), round=max(1, len(places)), phase="bet", turn=None)
        self._check()
        self._fill(rules=Rules(deal=self.deal, money=self.money))

    @classmethod
    def of(cls, hand: Hand, name: str, pyramid: PyramidLike | None = None, burnt: CardsLike = ()) -> "View":
        """What a player sees of a hand. One dealt without cards needs their `pyramid` and `burnt`."""
        require(hand, Hand, "hand")
        seat = hand.seat(name)
        laid = seat.pyramid if pyramid is None else Pyramid.of(pyramid)
        if laid is None or seat.folded:
            raise InputError(f"{name} has {'folded' if seat.folded else 'no pyramid to give advice on'}")
        if seat.pyramid not in (None, laid) or any(
            card not in (None, laid.cards[at]) for at, card in seat.flips
        ):
            raise InputError(f"that pyramid does not have {name}'s cards where the table has seen them")
        view = cls._seen_from(hand, seat, laid, seat.burnt or burnt)
        if pyramid is not None and view.deal != hand.rules.deal:
            raise InputError(f"this table deals {hand.rules.deal} cards to each player, not {view.deal} (K1)")
        return view

    @classmethod
    def on_turn(cls, hand: Hand) -> "View":
        """The view of the player on turn. Until they have arranged, it has their cards as they were dealt."""
        require(hand, Hand, "hand")
        if hand.turn is None or not hand.knows_cards:
            raise InputError("that needs a turn in a hand that was dealt with cards")
        seat = hand.seat(hand.turn)
        if seat.pyramid:
            return cls.of(hand, seat.name)
        return cls._seen_from(hand, seat, Pyramid(seat.dealt[:6]), seat.dealt[6:])

    @classmethod
    def _seen_from(cls, hand: Hand, seat: HandSeat, pyramid: Pyramid, burnt: CardsLike) -> "View":
        others = [other for other in hand.seats if other is not seat]
        on_turn = hand.turn == seat.name and hand.phase == "bet"
        to_call = hand.to_call if on_turn else 0
        # Going all in, a player wins no more from each of the others than they have put in themselves (K9).
        at_stake = seat.paid + seat.stack
        view = cls(
            pyramid,
            [other.face_up for other in others if not other.folded],
            flipped=[place for place, _ in seat.flips],
            burnt=burnt,
            folded=[card for other in others if other.folded for card in other.face_up if card],
            players=len(hand.seats),
            pot=sum(min(other.paid, at_stake) for other in hand.seats),
            to_call=to_call,
            may_raise=on_turn and any(isinstance(action, Bet | Raise) for action in hand.legal_actions()),
            money=hand.rules.money,
        )
        seats = tuple(
            SeatView(each.name, each.stack, each.paid, each.folded, each.face_up) for each in hand.seats
        )
        view._fill(name=seat.name, seats=seats, history=hand.history, rules=hand.rules)
        view._fill(round=hand.round, phase=hand.phase, turn=hand.turn)
        return view

    @property
    def dealt(self) -> tuple[Card, ...]:
        return self.pyramid.cards + self.burnt

    @property
    def deal(self) -> int:
        return 6 + len(self.burnt)

    @property
    def even_share(self) -> float:
        """What each player still in would expect, if no card were known."""
        return 1 / (len(self.opponents) + 1)

    def cards_alone(self) -> "View":
        """The same cards and the same price, without how the hand was played."""
        return replace(self)

    def legal_actions(self) -> list[Action]:
        """What the player may do: nothing, unless it is their turn."""
        if self.turn != self.name:
            return []
        if self.phase == "arrange":
            return [Arrange(self.name, cards) for cards in every_pyramid(self.dealt)]
        if self.phase == "flip":
            return [Flip(self.name, place) for place in range(6) if place not in self.flipped]
        stay, push = (Call, Raise) if self.to_call else (Check, Bet)
        return [kind(self.name) for kind in (stay, push, Fold) if self.may_raise or kind is not push]

    def _fill(self, **fields: object) -> None:
        for name, value in fields.items():
            object.__setattr__(self, name, value)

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
