"""Pyramid poker: ranks, rulings, the betting, advice and settling up. See docs/poker.md."""

from pyramid_core.poker import actions
from pyramid_core.poker.actions import Action, IllegalAction
from pyramid_core.poker.money import Money
from pyramid_core.poker.play.betting import HandSeat
from pyramid_core.poker.play.game import Game
from pyramid_core.poker.play.hand import Event, Hand
from pyramid_core.poker.play.roster import Player
from pyramid_core.poker.play.rules import Rules
from pyramid_core.poker.play.table import Table
from pyramid_core.poker.play.view import SeatView, View
from pyramid_core.poker.ranking.pyramid import ROWS, Pyramid
from pyramid_core.poker.ranking.rows import Rank, rank, rank_many
from pyramid_core.poker.showdown.payments import Payment, fewest_payments
from pyramid_core.poker.showdown.ruling import Pot, Ruling, Third
from pyramid_core.poker.showdown.settlement import UNSEEN, Seat, settle
from pyramid_core.poker.strategy.advice import Grade, advise_bet, advise_flip, grade
from pyramid_core.poker.strategy.arrangement import Arrangement, arrange
from pyramid_core.poker.strategy.computer import Computer, computer_choice
from pyramid_core.poker.strategy.equity import Equity, equity
from pyramid_core.poker.strategy.matches import Match, MatchHand, Score, match
from pyramid_core.poker.strategy.options import BetAdvice, ComputerChoice, FlipAdvice, Option

__all__ = [
    "ROWS",
    "UNSEEN",
    "Action",
    "Arrangement",
    "BetAdvice",
    "Computer",
    "ComputerChoice",
    "Equity",
    "Event",
    "FlipAdvice",
    "Game",
    "Grade",
    "Hand",
    "HandSeat",
    "IllegalAction",
    "Match",
    "MatchHand",
    "Money",
    "Option",
    "Payment",
    "Player",
    "Pot",
    "Pyramid",
    "Rank",
    "Rules",
    "Ruling",
    "Score",
    "Seat",
    "SeatView",
    "Table",
    "Third",
    "View",
    "actions",
    "advise_bet",
    "advise_flip",
    "arrange",
    "computer_choice",
    "equity",
    "fewest_payments",
    "grade",
    "match",
    "rank",
    "rank_many",
    "settle",
]
