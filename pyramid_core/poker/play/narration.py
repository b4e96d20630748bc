"""Says what each action did, as an onlooker would."""

from typing import TYPE_CHECKING

from pyramid_core.phrases import listed
from pyramid_core.poker import actions
from pyramid_core.poker.play.hand import Hand
from pyramid_core.poker.ranking.pyramid import ROW_OF_PLACE

if TYPE_CHECKING:
    from pyramid_core.poker.play.table import Table


def narrate(before: "Table", action: actions.Action, after: "Table") -> str:
    hand = after.hand or after.last_hand
    if before.hand and hand and isinstance(action, actions.PlayerAction):
        sentences = [_turn(before.hand, action, hand)]
    else:
        sentences = [_table_action(before, action)]
    if after.hands_played > before.hands_played and hand and hand.ruling:
        amount = after.rules.money.format
        takings = [f"{name} takes {amount(chips)}" for name, chips in hand.ruling.payouts.items() if chips]
        sentences.append(f"{listed(takings)}.")
    if after.winner and after.is_over and not before.is_over:
        sentences.append(f"{after.winner} wins the game.")
    return " ".join(sentences)


def _turn(before: Hand, action: actions.PlayerAction, after: Hand) -> str:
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
            return f"{name} flips {card.pretty if card else 'a card'} {where}{', early (K12)' * early}."
        case actions.Bet() | actions.Call():
            return f"{name} {action.do}s {amount(chips)}{all_in}."
        case actions.Raise():
            return (
                f"{name} calls {amount(before.to_call)} and raises {amount(chips - before.to_call)}{all_in}."
            )
        case actions.Forfeit():
            return f"{name}'s hand is folded (K12)."
    return f"{name} {action.do}s."


def _table_action(table: "Table", action: actions.Action) -> str:
    amount = table.rules.money.format
    match action:
        case actions.Deal():
            number = table.hands_played + 1
            return f"{table.dealer} deals hand {number}. Everyone antes {amount(table.rules.ante)}."
        case actions.Void():
            return "A misdeal: all chips go back, and the button stays (K12)."
        case actions.Paid(paid=paid, folded=folded):
            parts = (f"{name} {amount(paid[name])}{' (folded)' * (name in folded)}" for name in paid)
            return f"Paid in: {', '.join(parts)}."
        case actions.Show() | actions.Winners():
            return "The showdown."
        case actions.Settled(payouts=payouts):
            parts = (f"{name} {amount(chips)}" for name, chips in payouts.items() if chips)
            return f"Hand {table.hands_played + 1} pays {', '.join(parts) or 'nothing'}."
        case actions.Count(stacks=stacks):
            return (
                f"Stacks counted: {', '.join(f'{name} {amount(chips)}' for name, chips in stacks.items())}."
            )
        case actions.Rebuy(player=name, chips=chips):
            return f"{name} rebuys for {amount(chips)}."
        case actions.Join(player=name, chips=chips):
            return f"{name} joins with {amount(chips)}."
        case actions.SitOut(player=name):
            return f"{name} sits out."
        case actions.SitIn(player=name):
            return f"{name} is back in."
        case actions.Leave(player=name):
            return f"{name} leaves with {amount(table.stacks[name])}."
        case actions.Rename(player=name, name=new_name):
            return f"{name} is now called {new_name}."
    return "The game ends at the present stacks (K11)."
