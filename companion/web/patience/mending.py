"""Putting right a card that was misread or mistyped, in a game that is already under way."""

from dataclasses import replace
from itertools import islice

from pyramid_core import InputError
from pyramid_core.cards import Card
from pyramid_core.patience import Game, IllegalMoveError, Move
from pyramid_core.patience.move import Place


def mended(game: Game, place: Place, card: Card) -> Game:
    """The same game, as if `card` had been the one in `place` all along."""
    wrong = game.position.card_at(place)
    if wrong is None:
        raise InputError("There is no card there to correct.")
    told = [each for group in _tellings(game) for each in group]
    # A pile's top card is one of those that were told. Where several look alike, replaying shows which.
    suspects = [place] if isinstance(place, int) else [at for at, each in enumerate(told) if each == wrong]
    trouble = "the piles would not lie as they do"
    for at in reversed(suspects):
        cards = told.copy()
        if card.suit and card != wrong and cards.count(card) >= game.rules.packs:
            cards[cards.index(card)] = _mistaken_for(game, card, wrong)
        cards[at] = card
        try:
            again = _replayed(game, cards)
        except InputError as error:
            trouble = str(error)
        else:
            if again.position.card_at(place) == card:
                return again
    raise IllegalMoveError(f"With {card.pretty} there, the game so far does not add up: {trouble}")


def _mistaken_for(game: Game, card: Card, wrong: Card) -> Card:
    """What the other card that was taken for `card` must be. A suit is misread far sooner than a rank."""
    if card.rank == wrong.rank:
        return wrong
    return Card(card.rank) if any(spare.rank == card.rank for spare in game.position.unseen()) else wrong


def _tellings(game: Game) -> list[tuple[Card | None, ...]]:
    """Every card that the game has been told of, in groups: the start's, and then each draw's."""
    start = game.start
    return [start.pyramid, start.stock, start.waste, *(m.cards for m in game.moves if m.kind != "remove")]


def _replayed(game: Game, cards: list[Card | None]) -> Game:
    retold = iter(cards)
    pyramid, stock, waste, *drawn = (tuple(islice(retold, len(group))) for group in _tellings(game))
    again = Game(replace(game.start, pyramid=pyramid, stock=stock, waste=waste))
    for move in game.moves:
        if move.kind == "remove":
            again.play(again.position.move_at(*move.places))
        else:
            again.play(Move(move.kind, tuple(filter(None, drawn.pop(0))), move.places))
    return again
