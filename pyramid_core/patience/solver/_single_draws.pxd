# The general search's way through a stock that is drawn a card at a time, when nothing can forbid a draw.
#
# It goes straight to each card that can be removed, which is faster than turning every one.

from ._bits cimport Bits, below, bit, count, highest, lowest
from ._deal cimport Deal
from ._layer cimport State
from ._problem cimport KING, MAX_PILE, PILE, Problem, has_pile_pairs
from ._removals cimport Turn, count_redeal, remove, remove_pile_card


cdef inline bint draws_singly(const Problem* problem) noexcept nogil:
    return problem.draw == 1 and not problem.must_play and problem.pile_size <= MAX_PILE


cdef inline Bits paired_with_previous(const Deal* deal, Bits pile) noexcept nogil:
    cdef Bits paired = 0
    cdef int rank
    for rank in range(1, KING):  # the sum carries each card's bit across the gap to the next card
        paired |= (((deal.in_pile[rank] & pile) << 1) + ~pile) & deal.in_pile[KING - rank]
    return paired & pile


cdef inline bint remove_in_turn(Turn* turn, Bits cards, Bits wanted, Bits paired) noexcept nogil:
    """Brings up each of `cards` that can be removed. False if it is no use going further."""
    cdef State* state = &turn.state
    cdef Bits pile = state.pile[0], before
    cdef int card, draws, is_drawn = not turn.deal.problem.face_up_stock
    cards &= wanted | paired
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        before = pile & below(card)
        draws = count(before) + is_drawn - state.drawn
        state.drawn, state.moves, turn.turns = (
            state.drawn + draws, state.moves + draws * turn.goal.counts_moves, turn.turns + draws
        )
        if state.moves > turn.most_moves:
            return False
        if wanted & bit(card):
            remove_pile_card(turn, PILE + card, is_drawn)
        if paired & bit(card):
            remove(turn, PILE + card, PILE + highest(before), 1 + is_drawn)
        elif not is_drawn and turn.rank[PILE + card] == KING:  # removing it costs the same move as drawing it
            return False
    return True


cdef inline void draw_singly(Turn* turn, bint fresh) noexcept nogil:
    cdef const Problem* problem = &turn.deal.problem
    cdef State* state = &turn.state
    cdef Bits pile = state.pile[0], stock = pile, wanted = 0, paired = paired_with_previous(turn.deal, pile)
    cdef int rank, top, draws
    for rank in range(1, KING + 1):
        wanted |= turn.deal.in_pile[rank] & -<Bits>(turn.wanted >> rank & 1)
    for _ in range(state.drawn):
        stock &= stock - 1
    cdef Bits waste = pile ^ stock

    # 1. The waste's top.
    if waste:
        top = highest(waste)
        if wanted & bit(top):
            remove_pile_card(turn, PILE + top, 1)
        if paired & bit(top) and (fresh or problem.waste_pairing):
            remove(turn, PILE + top, PILE + highest(waste ^ bit(top)), 2)

    # 2. The stock.
    if not has_pile_pairs(problem):
        paired = 0
    if not remove_in_turn(turn, stock, wanted, paired):
        return

    # 3. The waste, once it has been turned over.
    draws = turn.pile_size - state.drawn
    state.moves, turn.turns = state.moves + draws * turn.goal.counts_moves, turn.turns + draws
    if count_redeal(turn):
        remove_in_turn(turn, waste, wanted, paired)
