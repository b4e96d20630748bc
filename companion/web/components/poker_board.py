"""A poker table as one viewer sees it, and the page that steps through a finished hand on it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from flask import render_template, request

from companion.night.result import Result
from companion.web.components.fields import whole_number
from pyramid_core import Card, poker
from pyramid_core.poker.actions import Arrange, Bet, Call, Check, Deal, Flip, Fold, Forfeit, Raise, Show
from pyramid_core.poker.play.rules import ROUNDS

_SAID: dict[type[poker.Action], str] = {
    Check: "checks",
    Bet: "bets",
    Call: "calls",
    Raise: "raises",
    Fold: "folds",
    Forfeit: "folds",
}

Explain = Callable[[poker.Hand, poker.Action], str]

# Said once a hand, the first time that each thing happens.
_LESSONS: dict[type[poker.Action], str] = {
    Deal: "The best top, the best middle and the best bottom will each win a third of the pot.",
    Arrange: "Each player lays one card on top, two in the middle and three on the bottom, face down.",
    Flip: "In each of six rounds, every player turns up one card of their choice.",
    Check: "Betting follows each round but the last. With no bet to call, a player may check.",
    Bet: "The others must now call, raise or fold.",
    Raise: "A round allows one bet and three raises.",
    Fold: "A folded player’s chips stay in the pot.",
}


@dataclass(frozen=True)
class ShownPlace:
    card: Card | None  # None where the viewer sees its back
    flipped: bool
    latest: bool  # the last card that its owner turned up


@dataclass(frozen=True)
class ShownSeat:
    name: str
    stack: int
    places: list[ShownPlace]
    burnt: tuple[Card, ...]  # those that the viewer may see
    folded: bool
    status: str
    is_loud: bool  # whether that is a bet or a win


@dataclass(frozen=True)
class PokerBoard:
    table: poker.Table
    hand: poker.Hand | None  # the one being played, or just finished
    seats: list[ShownSeat]  # clockwise, in the same order from hand to hand
    result: Result | None

    @classmethod
    def of(
        cls, game: poker.Game, *, seeing: Collection[str], known: Mapping[str, poker.Pyramid] | None = None
    ) -> "PokerBoard":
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
            last = said.get(seat.name)
            status = _status(seat, hand, _SAID[last] if last else "")
            is_loud = bool(result.payouts[seat.name]) if result else last in (Bet, Raise)
            places = _places(seat, cards, marked=not result and not seat.folded)
            seats.append(
                ShownSeat(seat.name, table.stacks[seat.name], places, burnt, seat.folded, status, is_loud)
            )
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


def _places(seat: poker.HandSeat, cards: tuple[Card, ...], *, marked: bool) -> list[ShownPlace]:
    flipped = [place for place, _ in seat.flips]
    latest = flipped[-1] if flipped and marked else None
    return [
        ShownPlace(cards[place] if cards else face_up, place in flipped, place == latest)
        for place, face_up in enumerate(seat.face_up)
    ]


def _last_words(game: poker.Game) -> dict[str, type[poker.Action] | None]:
    """Each player's last word in the betting, until they flip again."""
    said: dict[str, type[poker.Action] | None] = {}
    for action in game.actions:
        if isinstance(action, Flip):
            said[action.player] = None
        elif isinstance(action, Check | Bet | Call | Raise | Fold | Forfeit):
            said[action.player] = type(action)
    return said


def _status(seat: poker.HandSeat, hand: poker.Hand, said: str) -> str:
    if seat.folded:
        return "folded"
    if hand.ruling:
        chips = hand.ruling.payouts[seat.name]
        return f"takes {hand.rules.money.format(chips)}" if chips else ""
    return "all in" if seat.all_in else said


def render_replay(
    start: poker.Table,
    actions: Sequence[poker.Action],
    template: str,
    *,
    explain: Explain | None = None,
    **context: object,
) -> str:
    """The page for the request's `step`. `explain` says why a player acted, given the hand before."""
    step = min(max(whole_number("step", "The step") or 1, 1), len(actions))
    game = poker.Game(start)
    game.play(*actions[: step - 1])
    before, action = game.hand, actions[step - 1]
    game.play(action)
    shown = next((later.pyramids for later in actions if isinstance(later, Show)), {})
    known = {name: poker.Pyramid.of(cards) for name, cards in shown.items()}
    is_first_of_its_kind = type(action) not in map(type, actions[: step - 1])
    return render_template(
        template,
        **context,
        board=PokerBoard.of(game, seeing=start.stacks, known=known),
        story=game.history(),
        reason=explain(before, action) if explain and before else "",
        lesson=_LESSONS.get(type(action), "") if explain and is_first_of_its_kind else "",
        actor=getattr(action, "player", None),
        step=step,
        steps=len(actions),
        address_of=lambda step: f"{request.path}?{urlencode(request.args.to_dict() | {'step': step})}",
    )
