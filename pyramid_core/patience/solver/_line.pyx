"""Puts back the draws, redeals and kings that the steps leave out."""

cimport cython

from ._bits cimport Bits, below, bit, highest, lowest
from ._problem cimport KING, MAX_PLACES, NO_CARD, PILE, WON, Step
from ._shapes cimport SHAPES, shape_of, without

from pyramid_core.patience.move import DRAW, REDEAL, Move


@cython.final
cdef class Replay:
    cdef const Problem* problem
    cdef tuple pyramid, pile
    cdef list moves
    cdef int shape
    cdef Bits kings, waste, stock, implied

    cdef int take_kings(self) except -1:
        cdef int place
        while SHAPES[self.shape].exposed & self.kings:
            place = lowest(SHAPES[self.shape].exposed & self.kings)
            self.remove(place, NO_CARD)
        return 0

    cdef tuple lift(self, int card):
        """Takes an available card off the table, and returns it with its place."""
        if card < PILE:
            self.shape = without(self.shape, card)
            return self.pyramid[card], card
        card -= PILE
        place = "stock" if self.stock & bit(card) else "waste"
        self.stock &= ~bit(card)
        self.waste &= ~bit(card)
        return self.pile[card], place

    cdef int remove(self, int card, int mate) except -1:
        """`card` is the one that lies on the other, if either does."""
        first, here = self.lift(card)
        if mate == NO_CARD:
            self.moves.append(Move("remove", (first,), (here,)))
            return 0
        second, there = self.lift(mate)
        if mate < PILE:
            self.moves.append(Move("remove", (second, first), (there, here)))
        else:
            self.moves.append(Move("remove", (first, second), (here, "under" if here is there else there)))
        return 0

    cdef int take_implied(self) except -1:
        cdef int top
        while self.waste and self.implied & bit(highest(self.waste)):
            top = highest(self.waste)
            if self.problem.pile[top] == KING:
                self.remove(PILE + top, NO_CARD)
            else:
                self.remove(PILE + top, PILE + highest(self.waste ^ bit(top)))
        return 0

    cdef int draw(self, Bits cards) except -1:
        """Gets these cards out of the stock."""
        cdef int top
        self.take_implied()
        while self.stock & cards:
            top = lowest(self.stock)
            if self.problem.face_up_stock and self.implied & bit(top):
                self.remove(PILE + top, NO_CARD)
            else:
                self.stock ^= bit(top)
                self.waste |= bit(top)
                self.moves.append(DRAW)
                self.take_implied()
        return 0

    cdef int play(self, Step step) except -1:
        # A pyramid king has to wait for a pair within the waste, which may be the fresh pair (P6).
        if step.redeal or not (step.card >= PILE <= step.mate != NO_CARD and self.waste & bit(step.card - PILE)):
            self.take_kings()
        if step.redeal:
            self.draw(self.stock)
            self.stock, self.waste = self.waste, 0
            self.moves.append(REDEAL)
        if step.card >= PILE:
            self.draw(below(step.card - PILE + (not self.problem.face_up_stock)))
        return self.remove(step.card, step.mate)


cdef tuple moves_of(object position, const Problem* problem, const Answer* answer):
    cdef Replay replay = Replay()
    cdef Bits cards = 0
    cdef int index
    replay.problem, replay.implied, replay.moves = problem, answer.implied, []
    replay.pyramid, replay.pile = position.pyramid, position.waste + position.stock
    for index in range(MAX_PLACES):
        cards |= bit(index) if problem.pyramid[index] else 0
        replay.kings |= bit(index) if problem.pyramid[index] == KING else 0
    replay.shape, replay.waste = shape_of(cards), below(problem.waste_size)
    replay.stock = below(problem.pile_size) ^ replay.waste
    for index in range(answer.length):
        replay.play(answer.steps[index])
    replay.take_kings()
    if answer.verdict == WON and problem.clear_all:
        replay.draw(replay.stock)
    return tuple(replay.moves)
