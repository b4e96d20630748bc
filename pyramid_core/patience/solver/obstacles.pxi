# Finds what `reasons` puts into words. A set of the cards of one rank is a bit mask over those of that rank.

cdef enum:
    NONE = -1
    MOST_ALIKE = 8
    MOST_PIECES = MOST_ALIKE * KING


cdef struct Piece:
    int rank
    bint must_go, is_drawn  # is_drawn: in the stock or a waste
    int place, row, across  # place is NONE outside the pyramid
    int pile, depth  # depth counts the cards on it, and is NONE in a pile that will be turned over


cdef struct Pair:
    int piece, partner


@cython.final
cdef class Pieces:
    cdef Piece pieces[MOST_PIECES]
    cdef int of_rank[KING][MOST_ALIKE]
    cdef int alike[KING]
    cdef unsigned partners[KING][MOST_ALIKE]
    cdef unsigned needy[KING]
    cdef list cards
    cdef bint cover_pair, waste_pairing, may_pair_in_waste, drawn_cards_pair

    def __init__(self, position):
        cdef int place = 0, row = 0, across = 0, pile, depth
        cdef bint clear_all, is_drawn, stays_in_order
        rules, self.cards = position.rules, []
        clear_all, self.cover_pair, self.waste_pairing = rules.goal == "all", rules.cover_pair, rules.waste_pairing
        self.may_pair_in_waste = position.may_pair_in_waste
        self.drawn_cards_pair = rules.allows_fresh_pair or rules.face_up_stock or self.waste_pairing or rules.wastes > 1
        for card in position.pyramid:
            self.add(card, Piece(0, True, False, place, row, across, NONE, NONE))
            place, across = place + 1, across + 1
            if across > row:
                row, across = row + 1, 0
        for pile, rule in enumerate(rules.piles):
            is_drawn = rule.role != "reserve"
            stays_in_order = not is_drawn or rule.role == "waste" and position.passes_left == 0
            for depth, card in enumerate(position.pile(rule.name).cards[::-1]):
                self.add(card, Piece(0, clear_all, is_drawn, NONE, 0, 0, pile, depth if stays_in_order else NONE))
        for card in () if position.is_known else position.unseen():
            self.add(card, Piece(0, False, False, NONE, 0, 0, NONE, NONE))
        self.find_partners()

    cdef int add(self, card, Piece piece) except -1:
        if not isinstance(card, Card) or card[0] == KING:
            return 0
        piece.rank = card[0]
        if not 0 < piece.rank < KING or self.alike[piece.rank] == MOST_ALIKE:
            raise ValueError("not a position that two packs can give")
        self.needy[piece.rank] |= piece.must_go << self.alike[piece.rank]
        self.of_rank[piece.rank][self.alike[piece.rank]] = len(self.cards)
        self.alike[piece.rank] += 1
        self.pieces[len(self.cards)] = piece
        self.cards.append(card)
        return 0

    cdef void find_partners(self) noexcept:
        cdef int rank, one, other
        for rank in range(1, KING):
            for one in range(self.alike[rank]):
                for other in range(self.alike[KING - rank]):
                    if self.can_meet(self.of_rank[rank][one], self.of_rank[KING - rank][other]):
                        self.partners[rank][one] |= 1u << other

    cdef bint lies_under(self, int piece, int other) noexcept:
        cdef Piece* deep = self.pieces + piece
        cdef Piece* shallow = self.pieces + other
        if deep.place != NONE and shallow.place != NONE:
            return shallow.row > deep.row and 0 <= shallow.across - deep.across <= shallow.row - deep.row
        return deep.pile == shallow.pile and deep.depth > shallow.depth != NONE

    cdef bint can_meet(self, int one, int other) noexcept:
        """Whether the two could ever be removed together."""
        if self.lies_under(other, one):
            one, other = other, one
        cdef Piece* deep = self.pieces + one
        cdef Piece* shallow = self.pieces + other
        if deep.is_drawn and shallow.is_drawn and not self.drawn_cards_pair:
            return False
        if not self.lies_under(one, other):
            return True
        if deep.place != NONE:
            return self.cover_pair and shallow.row == deep.row + 1
        if not deep.is_drawn or deep.depth != shallow.depth + 1:
            return False
        return self.waste_pairing or self.may_pair_in_waste and shallow.depth == 0

    cdef unsigned reach(self, int rank, unsigned group) noexcept:
        cdef unsigned found = 0
        cdef int one
        for one in range(self.alike[rank]):
            if group >> one & 1:
                found |= self.partners[rank][one]
        return found

    cdef unsigned crowd(self, int rank, unsigned among, unsigned taken) noexcept:
        """The fewest of these with too few partners besides those `taken`; 0 if all can be paired (Hall)."""
        cdef unsigned group = 0, best = 0
        while True:
            group = (group - among) & among  # the next subset
            if not group:
                return best
            if count(self.reach(rank, group) & ~taken) < count(group):
                if not best or count(group) < count(best):
                    best = group

    cdef list members(self, int rank, unsigned group):
        return [self.of_rank[rank][one] for one in range(self.alike[rank]) if group >> one & 1]

    cdef int find_forced(self, Pair* pairs) noexcept:
        """Each pair that is the only one open to a card, if it is to leave the others enough."""
        cdef int forced = 0, rank, one, other, choices, earlier
        cdef Pair pair = Pair(NONE, NONE)
        for rank in range(1, KING):
            for one in range(self.alike[rank]):
                choices = 0
                for other in range(self.alike[KING - rank] if self.needy[rank] >> one & 1 else 0):
                    if choices < 2 and self.partners[rank][one] >> other & 1:
                        if not self.crowd(rank, self.needy[rank] & ~(1u << one), 1u << other):
                            pair = Pair(self.of_rank[rank][one], self.of_rank[KING - rank][other])
                            choices += 1
                for earlier in range(forced):
                    choices += pairs[earlier].piece == pair.partner and pairs[earlier].partner == pair.piece
                if choices == 1 and pair.piece == self.of_rank[rank][one]:
                    pairs[forced] = pair
                    forced += 1
        return forced

    cdef bint waits_for(self, Pair pair, Pair other) noexcept:
        return (
            self.lies_under(pair.piece, other.piece) or self.lies_under(pair.piece, other.partner)
            or self.lies_under(pair.partner, other.piece) or self.lies_under(pair.partner, other.partner)
        )

    def describe(self, int piece):
        card = self.cards[piece]
        cdef int place = self.pieces[piece].place, pile = self.pieces[piece].pile
        return card, None if place == NONE else place, None if pile == NONE else pile

    def is_under(self, int piece, int other):
        return self.lies_under(piece, other)

    def shortage(self):
        cdef unsigned best = 0, group
        cdef int rank, short_rank = 0
        for rank in range(1, KING):
            group = self.crowd(rank, self.needy[rank], 0)
            if group and (not best or count(group) < count(best)):
                best, short_rank = group, rank
        if not best:
            return None
        group, rank = self.reach(short_rank, best), KING - short_rank
        return self.members(short_rank, best), self.members(rank, group), self.members(rank, ~group)

    def deadlock(self):
        """Rings of more than three are too long to check on the table."""
        cdef Pair pairs[MOST_PIECES]
        cdef int forced = self.find_forced(pairs), a, b, c
        ring = None
        for a in range(forced):
            for b in range(a + 1, forced):
                if not self.waits_for(pairs[a], pairs[b]):
                    continue
                if self.waits_for(pairs[b], pairs[a]):
                    return [(pairs[at].piece, pairs[at].partner) for at in (a, b)]
                for c in range(a + 1, forced):
                    if c != b and self.waits_for(pairs[b], pairs[c]) and self.waits_for(pairs[c], pairs[a]):
                        ring = ring or [(pairs[at].piece, pairs[at].partner) for at in (a, b, c)]
        return ring
