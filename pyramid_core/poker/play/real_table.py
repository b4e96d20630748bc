"""Puts flips that were noted apart from the bets back among them, for a hand at a real table."""

from collections.abc import Mapping, Sequence

from pyramid_core.cards import Card
from pyramid_core.errors import InputError
from pyramid_core.poker.actions import Action, Deal, Flip
from pyramid_core.poker.play.hand import Hand
from pyramid_core.poker.play.seating import clockwise, still_in

Flips = Mapping[str, Sequence[tuple[int, Card | str]]]
"""Each player's flips in the order that they were made, as (place, card)."""


def with_flips(scored: Hand, flips: Flips) -> Hand:
    """The hand with each player's first flip before the first round's bets, and so on.

    Flips beyond the round that a player reached are taken to have been early (K12).
    """
    hand = Hand.start({seat.name: seat.stack + seat.paid for seat in scored.seats}, scored.rules, Deal())
    for event in (event for event in scored.history if event.do != Flip.do):
        hand = _flipped(hand, flips, leaving=[event.player] if event.do in ("fold", "forfeit") else [])
        hand = hand.apply(Action.from_json({"do": event.do, "player": event.player}))
    if (hand.pot, hand.phase) != (scored.pot, scored.phase):
        raise InputError("this hand was not scored bet by bet")
    return hand if hand.ruling else _flipped(hand, flips, leaving=list(flips))


def _flipped(hand: Hand, flips: Flips, leaving: Sequence[str]) -> Hand:
    """Makes the flips that are due, and all the rest of those who will have no later chance."""
    for seat in still_in(clockwise(hand.seats, hand.round - 1)):
        due = flips.get(seat.name, ())[: None if seat.name in leaving else hand.round]
        for number, (place, card) in enumerate(due, start=1):
            if number > len(seat.flips):
                hand = hand.apply(Flip(seat.name, place, card, early=number > hand.round))
    return hand
