"""Putting right a card that was misread or mistyped, in a game that is already under way."""

from dataclasses import replace
from itertools import islice

from pyramid_core import InputError
from pyramid_core.cards import Card
from pyramid_core.patience import Game, Move
from pyramid_core.patience.move import Place


def mended(game: Game, place: Place, card: Card) -> Game:
    """The same game, as if `card` had been the one in `place` all along.

    If the pack has no such card to spare, the two are taken to have been mistaken for each other.
    """
    wrong = game.position.card_at(place)
    if wrong is None:
        raise InputError("There is no card there to correct.")
    start = game.start
    tellings = [move for move in game.moves if move.kind != "remove"]
    groups = [start.pyramid, start.stock, start.waste, *(move.cards for move in tellings)]
    told = [each for group in groups for each in group]
    at = place if isinstance(place, int) else max(index for index, each in enumerate(told) if each == wrong)
    if card.suit and told.count(card) >= game.rules.packs and card != wrong:
        told[told.index(card)] = wrong
    told[at] = card

    retold = iter(told)
    pyramid, stock, waste, *cards_told = (tuple(islice(retold, len(group))) for group in groups)
    again = Game(replace(start, pyramid=pyramid, stock=stock, waste=waste))
    try:
        for move in game.moves:
            if move.kind == "remove":
                again.play(again.position.move_at(*move.places))
            else:
                again.play(Move(move.kind, tuple(filter(None, cards_told.pop(0))), move.places))
    except InputError as error:
        raise InputError(
            f"With {card.pretty} there, an earlier move could not have been made: {error}. Undo it first."
        ) from error
    return again
