"""The table around "My hand": the flips, and the bets as tapped in or as a poker night scored them."""

from dataclasses import dataclass, replace
from itertools import takewhile

from flask import request

from companion.night.state import Night
from companion.store.nights import Nights
from companion.web.components.fields import whole_number
from companion.web.components.poker_fields import KIND_OF, LETTER_OF, amount_if_given, money_for, typed
from companion.web.storage import current_database
from pyramid_core import Card, InputError, poker
from pyramid_core.cards import parse_card
from pyramid_core.poker.actions import Deal, Forfeit
from pyramid_core.poker.money import MAX_CHIPS
from pyramid_core.poker.play.hand import Flips, with_flips
from pyramid_core.poker.ranking.pack import check_players

_ME = "You"
_STAKES = (("ante", "the ante"), ("bet", "the bet"))
_PRICE = (("pot", "the pot"), ("to-call", "the amount to call"))
_LONGEST_BETTING = 1000  # letters: more than five capped rounds at a full table


def night_to_follow() -> Night | None:
    """The newest night that is still on and is scored bet by bet."""
    return next((night for night in Nights(current_database()).all() if _can_be_followed(night)), None)


@dataclass(frozen=True)
class MyTable:
    """`hand` has the bets alone. With none entered, advice goes by the cards and the typed pot."""

    hand: poker.Hand
    me: str
    letters: str = ""  # the bets that were tapped in
    night: Night | None = None

    @classmethod
    def from_form(cls, deal: int) -> "MyTable":
        night, _, name = request.form.get("night", "").partition(":")
        return cls._of_night(night, name, deal) if night else cls._as_tapped(deal)

    @classmethod
    def _of_night(cls, number: str, name: str, deal: int) -> "MyTable":
        night = Nights(current_database()).get(int(number) if number.isdecimal() and len(number) < 19 else 0)
        if not _can_be_followed(night):
            raise InputError("that poker night is over, or is not scored bet by bet")
        if deal != night.table.rules.deal:
            raise InputError(f"that table deals {night.table.rules.deal} cards to each player, not {deal}")
        hand = night.table.hand or poker.Hand.start(_stacks_dealt_in(night.table), night.table.rules, Deal())
        return cls(hand, hand.seat(name).name, night=night)

    @classmethod
    def _as_tapped(cls, deal: int) -> "MyTable":
        players = whole_number("players", "The number of players") or 0
        check_players(players, deal)
        names = [_ME, *(f"Opponent {number}" for number in range(1, players))]
        first = (whole_number("dealer", "The dealer") or 0) % players + 1
        stacks = dict.fromkeys(names[first:] + names[:first], MAX_CHIPS // players)
        hand, letters = poker.Hand.start(stacks, _typed_rules(deal), Deal()), request.form.get("bets", "")
        if len(letters) > _LONGEST_BETTING or not set(letters) <= KIND_OF.keys():
            raise InputError("those are not bets: tap Next hand to start again")
        for done, letter in enumerate(letters):
            action = KIND_OF[letter](hand.turn or _ME)
            if action not in hand.legal_actions():  # as after the table or the cap is changed
                return cls(hand, _ME, letters[:done])
            hand = hand.apply(action)
        return cls(hand, _ME, letters)

    @property
    def knows_bets(self) -> bool:
        return bool(self.letters or self.night)

    @property
    def number(self) -> int | None:
        """Which of the night's hands this is."""
        return self.night.table.hands_played + 1 if self.night else None

    @property
    def opponents(self) -> list[str]:
        """From the player's left, as the form numbers them."""
        names = [seat.name for seat in self.hand.seats]
        mine = names.index(self.me)
        return names[mine + 1 :] + names[:mine]

    @property
    def folded(self) -> list[str]:
        if self.knows_bets:
            return [seat.name for seat in self.hand.seats if seat.folded]
        return [name for seat, name in enumerate(self.opponents) if typed(f"folded-{seat}")]

    @property
    def shortcut(self) -> tuple[str, str] | None:
        """A label and the letters for several checks or calls in a row, up to the player's own turn."""
        waiting = self.hand.checks_round() or self.hand.everyone_calls()
        others = list(takewhile(lambda action: getattr(action, "player", None) != self.me, waiting))
        if len(others) < 2:
            return None
        label = f"They all {others[0].do}" + " to you" * (len(others) < len(waiting))
        return label, LETTER_OF[others[0].do] * len(others)

    def flips(self, pyramid: poker.Pyramid) -> Flips:
        """Everyone's face-up cards, in the order that they were tapped in."""
        order, mine = request.form.get("order", "").split(), request.form.getlist("flipped")
        shown = {self.me: [str(card) if str(card) in mine else "" for card in pyramid.cards]}
        shown |= {name: request.form.getlist(f"cards-{seat}")[:6] for seat, name in enumerate(self.opponents)}
        return {
            name: sorted(
                ((place, parse_card(card)) for place, card in enumerate(cards) if card),
                key=lambda flip: (*order, str(flip[1])).index(str(flip[1])),
            )
            for name, cards in shown.items()
        }

    def view(self, pyramid: poker.Pyramid, burnt: list[Card]) -> poker.View:
        """All that the player knows. Where no bets were entered, it is as if there had been none."""
        flips, hand = self.flips(pyramid), self.hand
        if not self.knows_bets:
            while hand.round < len(flips[self.me]):
                hand = hand.apply(hand.checks_round()[0])
            for name in self.folded:
                hand = hand.apply(Forfeit(name))
        return poker.View.of(with_flips(hand, flips), self.me, pyramid, burnt)


def at_typed_price(view: poker.View) -> poker.View:
    """The cards alone, with the pot and the price that were typed."""
    money = money_for(_PRICE, view.money.symbol)
    pot, to_call = (amount_if_given(field, what, money) or 0 for field, what in _PRICE)
    if to_call and not pot:
        raise InputError("say what is in the pot too: a call is priced against it")
    return replace(view, pot=pot, to_call=to_call, may_raise=True, money=money)


def _can_be_followed(night: Night) -> bool:
    return night.settings.scoring == "bets" and not night.discarded and not night.table.is_over


def _stacks_dealt_in(table: poker.Table) -> dict[str, int]:
    if len(table.dealt_in) < 2:
        raise InputError("that table has no hand to deal just now")
    return {name: table.stacks[name] for name in table.dealt_in}


def _typed_rules(deal: int) -> poker.Rules:
    money = money_for(_STAKES, "$")
    ante, bet = (amount_if_given(field, what, money) for field, what in _STAKES)
    bet = (ante or 1) if bet is None else bet
    raises = whole_number("raises", "The cap on raises")
    return poker.Rules(
        ante=bet if ante is None else ante,
        bet=bet,
        deal=deal,
        money=money,
        raises=poker.Rules().raises if raises is None else raises,
        double_bet=bool(typed("double-bet")),
    )
