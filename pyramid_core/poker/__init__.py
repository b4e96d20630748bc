"""Pyramid poker: ranks, rulings, the betting, advice and settling up. See docs/poker.md."""

from pyramid_core.poker import actions
from pyramid_core.poker.actions import Action, IllegalAction
from pyramid_core.poker.advice import BetAdvice, FlipAdvice, advise_bet, advise_flip
from pyramid_core.poker.arrangement import Arrangement, arrange
from pyramid_core.poker.computer import Choice, computer_choice
from pyramid_core.poker.game import Game
from pyramid_core.poker.hand import Hand
from pyramid_core.poker.money import Money
from pyramid_core.poker.odds import Equity, equity
from pyramid_core.poker.payments import Payment, fewest_payments
from pyramid_core.poker.pyramid import ROWS, Pyramid
from pyramid_core.poker.roster import Player
from pyramid_core.poker.rows import Rank, rank, rank_many
from pyramid_core.poker.rules import Rules
from pyramid_core.poker.ruling import Pot, Ruling, Third
from pyramid_core.poker.seating import HandSeat
from pyramid_core.poker.showdown import UNSEEN, Seat, settle
from pyramid_core.poker.table import Table
from pyramid_core.poker.view import View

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
