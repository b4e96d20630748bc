"""Advice on the cards that someone is holding.

Their own device keeps the hand, and posts all of it with each question. So it reaches no address, no log and
no other screen. The answer is the form again, with the advice in it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from flask import Blueprint, render_template, request

from companion.night.state import Night
from companion.store.nights import Nights, NoSuchNightError
from companion.web.access import open_to_guests
from companion.web.components.fields import whole_number
from companion.web.components.poker_fields import KIND_OF, LETTER_OF, amount_if_given, money_for, typed
from companion.web.components.watching import stamp_of_nights
from companion.web.readers import read_apart
from companion.web.slow_work import ADVISERS
from companion.web.storage import current_database
from companion.web.uploads import uploaded_picture
from pyramid_core import Card, InputError, poker
from pyramid_core.cards import parse_card
from pyramid_core.phrases import listed
from pyramid_core.poker.actions import Deal, Forfeit
from pyramid_core.poker.money import MAX_CHIPS
from pyramid_core.poker.play.hand import with_flips
from pyramid_core.poker.ranking.pack import MAX_PLAYERS, check_players, poker_cards
from pyramid_core.poker.strategy.wording import amount, percent

blueprint = Blueprint("my_hand", __name__, url_prefix="/poker/my-hand")
blueprint.add_app_template_filter(percent, "rough_share")
blueprint.add_app_template_filter(amount, "expected")

_ME = "You"
_USUAL_PLAYERS = 4
_STAKES = (("ante", "the ante"), ("bet", "the bet"))
_PRICE = (("pot", "the pot"), ("to-call", "the amount to call"))
# A letter for each turn, or the number of an opponent who has folded. No hand takes a thousand.
_BETS = re.compile(f"[{''.join(KIND_OF)}0-6]{{0,1000}}")


@blueprint.get("")
@open_to_guests
def show() -> str:
    return render_template("learn/my_hand.html", stamp=stamp_of_nights())


@blueprint.post("")
@open_to_guests
@ADVISERS
def advise() -> str:
    table = MyTable.from_form()
    entered = [] if table.has_moved_on else request.form.getlist("card")[: table.rules.deal]
    cards = poker_cards([card for card in entered if card])
    held = HeldHand(table, cards) if len(cards) == table.rules.deal else None
    return render_template(
        "learn/my_advice.html",
        table=table,
        entered=entered,
        held=held,
        advice=held.advice() if held and not held.ending else None,
        night=table.night or _night_to_follow(),
        most_players=MAX_PLAYERS,
        bet_letters=LETTER_OF,
    )


@blueprint.post("/read")
@open_to_guests
def read() -> dict[str, Any]:
    """The cards in a picture, the surest first. The picture is not kept."""
    from vision import read_cards, reading

    sightings = read_apart(read_cards, uploaded_picture())
    if not any(sighting.card for sighting in sightings):
        raise InputError("no card could be read: fan them so that every corner shows, in good light")
    return reading.to_json(sorted(sightings, key=lambda seen: (not seen.sure, seen.card is None)))


class DealNumber(NamedTuple):
    """Tells one deal of a night from another."""

    hand: int
    misdeals: int  # of that hand, before this deal

    def __str__(self) -> str:
        return f"{self.hand}.{self.misdeals}"


@dataclass(frozen=True)
class MyTable:
    """The players and their bets, as they were tapped in or as a poker night has scored them."""

    rules: poker.Rules
    players: int
    me: str
    hand: poker.Hand | None  # None while the player waits for a deal
    letters: str = ""  # the bets that were tapped in
    night: Night | None = None
    deal_number: DealNumber | None = None  # the night's deal in which the cards are held
    has_moved_on: bool = False  # from that deal
    notice: str = ""

    @classmethod
    def from_form(cls) -> "MyTable":
        number, _, name = request.form.get("night", "").partition(":")
        night = _night_to_follow(number) if number else None
        if night and name in night.table.stacks:
            return cls._of_night(night, name)
        notice = f"Nobody at the table is called {name} now." if night else "That night is over."
        return replace(cls._as_tapped(), notice=notice if number else "")

    @classmethod
    def _of_night(cls, night: Night, me: str) -> "MyTable":
        table, hand = night.table, night.table.hand
        now = DealNumber(table.hands_played + 1, Nights(current_database()).misdeals(night))
        # Cards that are entered once the player has no more to do in this hand are for the next.
        is_done = hand and (hand.phase != "bet" or all(seat.folded for seat in hand.seats if seat.name == me))
        coming = DealNumber(now.hand + 1, 0) if is_done else now
        given = re.fullmatch(r"([0-9]{1,9})\.([0-9]{1,9})", request.form.get("deal-number", ""))
        held = DealNumber(*map(int, given.groups())) if given else coming
        if held > coming and now.misdeals:  # the hand that they waited for was dealt again instead
            held = coming
        if hand is None and len(table.dealt_in) > 1:
            hand = poker.Hand.start(
                {name: table.stacks[name] for name in table.dealt_in}, table.rules, Deal()
            )
        is_playing = held == now and me in table.dealt_in
        notice = "That was a misdeal. Enter your new cards." * (held < now and held.hand == now.hand)
        players = max(len(table.dealt_in), 2)
        return cls(
            table.rules, players, me, hand if is_playing else None, "", night, held, held < now, notice
        )

    @classmethod
    def _as_tapped(cls) -> "MyTable":
        rules = _typed_rules()
        players = min(whole_number("players", "The number of players") or _USUAL_PLAYERS, rules.max_players)
        check_players(players, rules.deal)
        names = [_ME, *(f"Opponent {number}" for number in range(1, players))]
        first = (whole_number("dealer", "The dealer") or 0) % players + 1
        stacks = dict.fromkeys(names[first:] + names[:first], MAX_CHIPS // players)
        hand, letters = poker.Hand.start(stacks, rules, Deal()), request.form.get("bets", "")
        if not _BETS.fullmatch(letters):
            raise InputError("those are not bets: tap Next hand to start again")
        for done, letter in enumerate(letters):
            try:
                hand = hand.apply(
                    KIND_OF[letter](hand.turn or _ME)
                    if letter in KIND_OF
                    else Forfeit(f"Opponent {int(letter) + 1}")
                )
            except poker.IllegalAction:  # as after the table or the cap is changed
                return cls(rules, players, _ME, hand, letters[:done])
        return cls(rules, players, _ME, hand, letters)

    @property
    def knows_bets(self) -> bool:
        return bool(self.night or KIND_OF.keys() & self.letters)

    @property
    def opponents(self) -> list[poker.HandSeat]:
        """From the player's left, as the form numbers them."""
        if self.hand is None:
            return []
        mine = self.hand.seats.index(self.hand.seat(self.me))
        return [*self.hand.seats[mine + 1 :], *self.hand.seats[:mine]]

    @property
    def shortcut(self) -> tuple[str, str] | None:
        """A label and the letters for several checks or calls in a row, up to the player's own turn."""
        waiting = (self.hand.checks_round() or self.hand.everyone_calls()) if self.hand else []
        others = list(takewhile(lambda action: getattr(action, "player", None) != self.me, waiting))
        if len(others) < 2:
            return None
        label = f"They all {others[0].do}" + " to you" * (len(others) < len(waiting))
        return label, LETTER_OF[others[0].do] * len(others)

    def checked_up_to(self, round_number: int) -> "MyTable":
        """As if nobody had bet in the rounds before."""
        hand, letters = self.hand, self.letters
        while hand and hand.round < round_number and (checks := hand.checks_round()):
            hand, letters = hand.apply(checks[0]), letters + LETTER_OF[checks[0].do]
        return replace(self, hand=hand, letters=letters)


class HandAdvice(NamedTuple):
    view: poker.View
    odds: poker.Equity
    flip: poker.FlipAdvice | None
    bet: poker.BetAdvice | None
    flip_first: bool  # whether the flip comes before the bet


@dataclass(frozen=True)
class HeldHand:
    """The player's cards, and everyone's flips. The form names the player's own by their place in `cards`."""

    entered_table: MyTable
    cards: tuple[Card, ...]

    @cached_property
    def table(self) -> MyTable:
        """Where no bet has been tapped in, it keeps step with the player's flips."""
        table = self.entered_table
        return table if table.knows_bets else table.checked_up_to(len(self.flipped))

    @cached_property
    def layouts(self) -> list[poker.Arrangement]:
        best = poker.arrange(self.cards, self.entered_table.players)
        return [best, *best.runners_up]

    @cached_property
    def pyramid(self) -> poker.Pyramid:
        """The one that was chosen, or else the best. Once play has begun, it stays as it was shown."""
        is_locked = (
            self.entered_table.letters or request.form.getlist("flipped") or any(self._others_flips.values())
        )
        for code in (request.form.get("laid", ""), request.form.get("shown", "") if is_locked else ""):
            if len(set(code)) == len(code) == 6 and all(self._card_at(digit) for digit in code):
                return poker.Pyramid(tuple(self.cards[int(digit)] for digit in code))
        return self.layouts[0].pyramid

    @property
    def other_layouts(self) -> list[poker.Pyramid]:
        """The cards as they are laid, and as they were entered, unless those are among the best."""
        listed_already = [layout.pyramid for layout in self.layouts]
        others = dict.fromkeys((self.pyramid, poker.Pyramid(self.cards[:6])))
        return [pyramid for pyramid in others if pyramid not in listed_already]

    @property
    def burnt(self) -> list[Card]:
        return [card for card in self.cards if card not in self.pyramid.cards]

    @property
    def flipped(self) -> list[Card]:
        ticked = map(self._card_at, request.form.getlist("flipped"))
        return [card for card in dict.fromkeys(ticked) if card and card in self.pyramid.cards]

    @cached_property
    def flips(self) -> dict[str, list[tuple[int, Card]]]:
        """Everyone's face-up cards, in the order that they were tapped in."""
        order = request.form.get("order", "").split()
        mine = [(self.pyramid.cards.index(card), card) for card in self.flipped]
        return {
            name: sorted(flips, key=lambda flip: (*order, str(flip[1])).index(str(flip[1])))
            for name, flips in ({self.entered_table.me: mine} | self._others_flips).items()
        }

    @property
    def order(self) -> str:
        return " ".join(str(card) for flips in self.flips.values() for _, card in flips)

    @property
    def ending(self) -> str:
        """Why there is no advice to give, if there is none."""
        hand, me = self.table.hand, self.table.me
        if hand is None:
            return "Lay it like this, and wait to be dealt in."
        if hand.seat(me).folded:
            return "You have folded."
        if hand.ruling:
            return "Everyone else has folded, so the pot is yours."
        return "" if hand.turn else "The betting is over. Show your cards."

    @property
    def gap(self) -> str:
        """Says where the player's flips and the bets that were entered do not keep step."""
        rounds, flipped = self.table.hand.round if self.table.hand else 0, len(self.flipped)
        if flipped < rounds - 1:
            return f"This is round {rounds}. Tap the cards that you have flipped."
        if flipped > rounds + 1:
            return f"The bets stand at round {rounds}, but you have flipped {flipped} cards."
        is_assumed = self.table.letters != self.entered_table.letters and not typed("pot")
        return "No bet is tapped in, so this takes it that everyone has checked." * is_assumed

    @property
    def unseen_flips(self) -> str:
        """Those whose flips of earlier rounds have not all been tapped in."""
        due = self.table.hand.round - 1 if self.table.hand else 0
        late = [
            seat.name for seat in self.table.opponents if not seat.folded and len(self.flips[seat.name]) < due
        ]
        return listed(late) if late else ""

    def code_of(self, cards: Sequence[Card]) -> str:
        return "".join(str(self.cards.index(card)) for card in cards)

    def advice(self) -> HandAdvice:
        hand, view = self.table.hand, self._view()
        assert hand
        behind, knows_bets = hand.round - len(view.flipped), self.entered_table.knows_bets
        flip = None
        if len(view.flipped) < 6 and (behind == 1 or not knows_bets):
            flip = poker.advise_flip(view, earlier=self._advised_earlier())
        if not knows_bets and (priced := _at_typed_price(view)):
            odds = poker.equity(priced)
            return HandAdvice(priced, odds, flip, poker.advise_bet(priced, odds), flip_first=False)
        if hand.turn != view.name:
            return HandAdvice(view, poker.equity(view), flip, None, flip_first=bool(flip))
        # The bet is worked out with that flip made, so that making it changes nothing.
        due = flip if behind == 1 else None
        bet = poker.advise_bet(self._view(due))
        assert bet.equity
        return HandAdvice(view, bet.equity, flip, bet, flip_first=bool(due))

    def _view(self, with_flip: poker.FlipAdvice | None = None) -> poker.View:
        assert self.table.hand
        me, more = self.table.me, [(with_flip.place, with_flip.card)] if with_flip else []
        hand = with_flips(self.table.hand, self.flips | {me: self.flips[me] + more})
        return poker.View.of(hand, me, self.pyramid, self.burnt)

    def _advised_earlier(self) -> int | None:
        card = self._card_at(request.form.get(f"advised-{len(self.flipped)}", ""))
        return self.pyramid.cards.index(card) if card and card in self.pyramid.cards else None

    def _card_at(self, digit: str) -> Card | None:
        return {str(at): card for at, card in enumerate(self.cards)}.get(digit)

    @cached_property
    def _others_flips(self) -> dict[str, list[tuple[int, Card]]]:
        return {
            seat.name: [
                (place, parse_card(card))
                for place, card in enumerate(request.form.getlist(f"cards-{number}")[:6])
                if card
            ]
            for number, seat in enumerate(self.entered_table.opponents)
        }


def _night_to_follow(number: str | None = None) -> Night | None:
    """That night, or else tonight's, if it is being scored bet by bet."""
    nights = Nights(current_database())
    try:
        night = nights.in_progress() if number is None else nights.get(max(int(number), 0))
    except (ValueError, NoSuchNightError):
        return None
    return night if night and night.is_played_by_turns else None


def _at_typed_price(view: poker.View) -> poker.View | None:
    """The cards alone, with the pot and the price, if those were typed."""
    money = money_for(_PRICE, view.money.symbol)
    pot, to_call = (amount_if_given(field, what, money) or 0 for field, what in _PRICE)
    if to_call and not pot:
        raise InputError("say what is in the pot too: a call is priced against it")
    return replace(view, pot=pot, to_call=to_call, may_raise=True, money=money) if pot else None


def _typed_rules() -> poker.Rules:
    money = money_for(_STAKES, "$")
    ante, bet = (amount_if_given(field, what, money) for field, what in _STAKES)
    bet = (ante or 1) if bet is None else bet
    raises = whole_number("raises", "The cap on raises")
    return poker.Rules(
        ante=bet if ante is None else ante,
        bet=bet,
        deal=whole_number("deal", "The deal") or max(6, sum(map(bool, request.form.getlist("card")))),
        money=money,
        raises=poker.Rules().raises if raises is None else raises,
        double_bet=bool(typed("double-bet")),
    )
