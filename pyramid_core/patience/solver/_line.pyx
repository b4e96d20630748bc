"""Turns a line into the moves that a player makes."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.string cimport memset

from ._problem cimport MAX_STEPS, NO_CARD, PILE, RESERVE, Step
from ._replay cimport STOCK, Play, replay
from ._search cimport read_problem

from pyramid_core.patience.move import DRAW, REDEAL, Move

cdef tuple SOURCES = ("stock", "waste", "waste2", "waste3", "under")


cdef bytes line_of(const Problem* problem, const Answer* answer):
    cdef bytes line = PyBytes_FromStringAndSize(NULL, replay(problem, answer, NULL) * sizeof(Play))
    replay(problem, answer, <Play*>PyBytes_AS_STRING(line))
    return line


cdef inline bint comes_first(int card, int source, int mate, int mate_source) noexcept:
    """As in `legal_moves`: the pyramid by place, then the stock and the wastes, then the reserve."""
    return source < mate_source if PILE <= card < RESERVE and PILE <= mate < RESERVE else card < mate


def moves_of(position, bytes line not None):
    cdef const Play* plays = <const Play*><const char*>line
    cdef Play play
    cdef dict cards = dict(enumerate(position.pyramid)), places = {}
    cdef list moves = []
    cdef int index, wastes = position.rules.wastes
    pile = position.waste
    for index, (rule, side_pile) in enumerate(zip(position.rules.side_piles, position.side_piles)):
        if index < wastes - 1:
            pile += side_pile.cards
            continue
        for card in side_pile.cards:
            cards[RESERVE + len(places)] = card
            places[RESERVE + len(places)] = rule.name
    cards.update(enumerate(pile + position.stock, PILE))

    def place_of(int card, int source):
        return card if card < PILE else places[card] if card >= RESERVE else SOURCES[min(source, len(SOURCES) - 1)]

    for index in range(len(line) // sizeof(Play)):
        play = plays[index]
        if play.card == NO_CARD:
            moves.append(DRAW if play.card_from == STOCK else REDEAL)
        elif play.mate == NO_CARD:
            moves.append(Move("remove", (cards[play.card],), (place_of(play.card, play.card_from),)))
        else:
            if not comes_first(play.card, play.card_from, play.mate, play.mate_from):
                play = Play(play.mate, play.mate_from, play.card, play.card_from)
            taken_from = place_of(play.card, play.card_from), place_of(play.mate, play.mate_from)
            moves.append(Move("remove", (cards[play.card], cards[play.mate]), taken_from))
    return tuple(moves)


def from_first_format(position, line, bint won):
    cdef Problem problem
    cdef Answer answer
    cdef bytes steps
    cdef int index
    read_problem(position, &problem)
    memset(&answer, 0, sizeof(Answer))
    answer.implied[0], steps = line
    answer.takes_all, answer.length = won and problem.clear_all, min(len(steps) // 3, MAX_STEPS)
    for index in range(answer.length):
        answer.steps[index] = Step(steps[3 * index], steps[3 * index + 1], steps[3 * index + 2])
    return line_of(&problem, &answer)
