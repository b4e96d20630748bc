"""Says what each action did, as an onlooker would."""

from collections.abc import Mapping

from pyramid_core.phrases import listed
from pyramid_core.poker import actions
from pyramid_core.poker.play.hand import Hand
from pyramid_core.poker.play.rules import Rules
from pyramid_core.poker.ranking.pyramid import ROW_OF_PLACE
from pyramid_core.poker.showdown.ruling import Ruling


def takings(ruling: Ruling) -> str:
    amount = ruling.money.format
    parts = [f"{name} takes {amount(chips)}" for name, chips in ruling.payouts.items() if chips]
    return f"{listed(parts)}." if parts else "Nothing was bet, so nothing is won."


def turn(before: Hand, action: actions.PlayerAction, after: Hand) -> str:
    name, seat = action.player, after.seat(action.player)
    amount = before.rules.money.format
    chips = before.cost(action)
    all_in = ", all in" if seat.all_in else ""
    match action:
        case actions.Arrange():
            return f"{name} lays a pyramid{f' and burns {len(seat.burnt)}' if seat.burnt else ''}."
        case actions.Flip(place=place, early=early):
            card = seat.face_up[place]
            where = "on top" if place == 0 else f"in the {ROW_OF_PLACE[place]}"
            return f"{name} flips {card.pretty if card else 'a card'} {where}{', early' * early}."
        case actions.Bet() | actions.Call():
            return f"{name} {action.do}s {amount(chips)}{all_in}."
        case actions.Raise():
            return (
                f"{name} calls {amount(before.to_call)} and raises {amount(chips - before.to_call)}{all_in}."
            )
        case actions.Forfeit():
            return f"{name}'s hand is folded."
    return f"{name} {action.do}s."


def table_action(
    action: actions.Action, rules: Rules, stacks: Mapping[str, int], *, dealer: str, hand_number: int
) -> str:
    amount = rules.money.format
    match action:
        case actions.Deal(without=without):
            antes = f" Everyone antes {amount(rules.ante)}." if rules.ante else ""
            absent = f", without {listed(without)}" if without else ""
            return f"{dealer} deals hand {hand_number}{absent}.{antes}"
        case actions.Void():
            return "A misdeal: all chips go back, and the button stays."
        case actions.Paid(paid=paid, folded=folded):
            parts = (f"{name} {amount(paid[name])}{' (folded)' * (name in folded)}" for name in paid)
            return f"Paid in: {', '.join(parts)}."
        case actions.Show() | actions.Winners():
            return "The showdown."
        case actions.Settled(payouts=payouts):
            parts = (f"{name} {amount(chips)}" for name, chips in payouts.items() if chips)
            return f"Hand {hand_number} pays {', '.join(parts) or 'nothing'}."
        case actions.Count(stacks=counted):
            return (
                f"Stacks counted: {', '.join(f'{name} {amount(chips)}' for name, chips in counted.items())}."
            )
        case actions.Adjust(changes=changes):
            parts = (f"{name} {amount(chips, signed=True)}" for name, chips in changes.items())
            return f"The stacks are adjusted: {', '.join(parts)}."
        case actions.Rebuy(player=name, chips=chips):
            return f"{name} rebuys for {amount(chips)}."
        case actions.AllowRebuys():
            return "Rebuys are allowed from now on."
        case actions.Join(player=name, chips=chips):
            return f"{name} joins with {amount(chips)}."
        case actions.SitOut(player=name):
            return f"{name} sits out."
        case actions.SitIn(player=name):
            return f"{name} is back in."
        case actions.Leave(player=name):
            return f"{name} leaves with {amount(stacks[name])}."
        case actions.Rename(player=name, name=new_name):
            return f"{name} is now called {new_name}."
    return "The game ends at the present stacks."
