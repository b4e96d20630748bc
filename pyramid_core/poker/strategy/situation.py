"""Puts a view to the strategy's networks."""

import random
from statistics import fmean

from pyramid_core.poker.actions import Action, Flip
from pyramid_core.poker.play.hand import Event
from pyramid_core.poker.play.rules import ROUNDS
from pyramid_core.poker.play.view import View
from pyramid_core.poker.ranking.pack import code_of
from pyramid_core.poker.ranking.pyramid import ROW_OF_PLACE, ROWS
from pyramid_core.poker.ranking.rows import rank
from pyramid_core.poker.strategy._engine import Policy, Situation
from pyramid_core.poker.strategy.stored import row_odds, stored_policy

BET_CHOICES = {"fold": 0, "check": 1, "call": 1, "bet": 2, "raise": 2}  # as the networks number them


def situation_of(view: View, others: Policy | None = None) -> Situation:
    """The hand replayed in compiled form. The opponents are taken to play by `others`, or by the strategy."""
    seat_of = {seat.name: number for number, seat in enumerate(view.seats)}
    return Situation(
        stored_policy(),
        others or stored_policy(),
        row_odds(view.players, view.deal),
        stacks=[seat.stack + seat.paid for seat in view.seats],
        ante=view.rules.ante,
        bet_sizes=[view.rules.bet_in(number) for number in range(1, ROUNDS)],
        most_bets=1 + view.rules.raises,
        events=[
            (seat_of[event.player], *_compiled(event))
            for event in view.history
            if event.do != Flip.do or event.card
        ],
        seat=seat_of[view.name],
        cards=bytes(map(code_of, view.pyramid.cards)),
    )


def bet_worths(view: View, situation: Situation) -> dict[Action, float]:
    """The networks' guesses in chips, of which only the differences mean anything.

    A fold with nothing to call is never of use, and is left out.
    """
    _, outputs = situation.choices(False)
    actions = (action for action in view.legal_actions() if view.to_call or action.do != "fold")
    return {action: outputs[BET_CHOICES[action.do]] * view.rules.bet_in(view.round) for action in actions}


def flip_worths(view: View, situation: Situation) -> dict[Action, float]:
    """Likewise for the next flip. The two cards of a pair are worth the same, or their suits would tell."""
    _, outputs = situation.choices(True)
    return {
        Flip(view.name, place): fmean(outputs[slot] for slot in slots) * view.rules.bet_in(view.round)
        for place, slots in face_down_slots(view).items()
    }


def face_down_slots(view: View) -> dict[int, list[int]]:
    """For each face-down place, the networks' slots that hold its rank. Slots run from high to low."""
    kind = [
        (ROWS.index(row), -rank([card]).strength)
        for row, card in zip(ROW_OF_PLACE, view.pyramid.cards, strict=True)
    ]
    places = sorted(range(6), key=lambda place: (kind[place], place not in view.flipped))
    hidden = {place: slot for slot, place in enumerate(places) if place not in view.flipped}
    return {
        place: [hidden[other] for other in hidden if kind[other] == kind[place]] for place in sorted(hidden)
    }


def dice_for(view: View, seed: int) -> random.Random:
    """Dice that depend on the player's own cards, so that nobody else can tell how they will fall."""
    return random.Random(f"{seed} {view.pyramid} {len(view.history)} {view.pot}")


def _compiled(event: Event) -> tuple[str, int, int]:
    if event.place is None or event.card is None:
        return event.do, 0, 0
    return "early" if event.early else event.do, ROWS.index(ROW_OF_PLACE[event.place]), code_of(event.card)
