"""Pyramid poker: ranks, rulings, the betting, advice and settling up. See docs/poker.md."""

from pyramid_core.poker import actions
from pyramid_core.poker.actions import Action, IllegalAction
from pyramid_core.poker.money import Money
from pyramid_core.poker.play.game import Game
from pyramid_core.poker.play.hand import Hand
from pyramid_core.poker.play.roster import Player
from pyramid_core.poker.play.rules import Rules
from pyramid_core.poker.play.seating import HandSeat
from pyramid_core.poker.play.table import Table
from pyramid_core.poker.play.view import View
from pyramid_core.poker.ranking.pyramid import ROWS, Pyramid
from pyramid_core.poker.ranking.rows import Rank, rank, rank_many
from pyramid_core.poker.showdown.payments import Payment, fewest_payments
from pyramid_core.poker.showdown.ruling import Pot, Ruling, Third
from pyramid_core.poker.showdown.settlement import UNSEEN, Seat, settle
from pyramid_core.poker.strategy.advice import BetAdvice, FlipAdvice, advise_bet, advise_flip
from pyramid_core.poker.strategy.arrangement import Arrangement, arrange
from pyramid_core.poker.strategy.computer import Choice, computer_choice
from pyramid_core.poker.strategy.equity import Equity, equity

__all__ = [
    "ROWS",
    "UNSEEN",
    "Action",
    "Arrangement",
    "BetAdvice",
    "Choice",
    "Equity",
    "FlipAdvice",
    "Game",
    "Hand",
    "HandSeat",
    "IllegalAction",
    "Money",
    "Payment",
    "Player",
    "Pot",
    "Pyramid",
    "Rank",
    "Rules",
    "Ruling",
    "Seat",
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
    "rank",
    "rank_many",
    "settle",
]
