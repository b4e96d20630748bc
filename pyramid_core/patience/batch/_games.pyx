"""The rules again, for a batch of games whose cards are all known, without the GIL. `GameBatch` owns the arrays.

A card is its code, or NONE. A slot is where a playable card can lie: each place of the pyramid, the top of each
of `rules.piles`, and last the card under the waste's top. Action 0 draws and 1 redeals. The removal of slots
low <= high is action 2 + high * (high + 1) / 2 + low, in which a king is paired with itself.
"""

cimport cython
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t
from libc.string cimport memcmp, memcpy

cdef enum:
    NONE = -1
    PASS = -1  # the action that leaves a game as it is
    DRAW = 0
    REDEAL = 1
    STOCK = 0  # the piles' order, where there is a stock
    WASTE = 1
    THIRTEEN = 13
    MAX_PLACES = 45
    MAX_PILES = 28
    MAX_DEPTH = 104
    MAX_SLOTS = MAX_PLACES + MAX_PILES + 1
    MAX_LEGAL = MAX_SLOTS * (MAX_SLOTS + 1) // 2 + 2


cdef struct Table:
    # One game's rows of the arrays. A pile's top card is its last.
    int8_t* pyramid
    int8_t* cards
    int8_t* sizes
    int32_t* pass_number
    uint8_t* fresh


cdef inline int rank_of(int code) noexcept nogil:
    return code // 4 + 1


cdef inline int removal(int low, int high) noexcept nogil:
    return 2 + high * (high + 1) // 2 + low


@cython.final
cdef class Games:
    cdef int8_t[:, ::1] pyramid, sizes
    cdef int8_t[:, :, ::1] cards
    cdef int32_t[::1] pass_numbers
    cdef uint8_t[::1] fresh
    cdef int places, piles, depth, passes, draw_size, wastes  # passes is 0 if unlimited; wastes, if no stock
    cdef bint clear_all, waste_pairing, fresh_pair, face_up_stock, must_play, cover_pair
    cdef int left_cover[MAX_PLACES]

    def __init__(self, rules, pyramid, cards, sizes, passes, fresh):
        self.pyramid, self.cards, self.sizes, self.pass_numbers = pyramid, cards, sizes, passes
        self.fresh = fresh.view("uint8")
        self.places, self.piles, self.depth = pyramid.shape[1], cards.shape[1], cards.shape[2]
        if self.places > MAX_PLACES or self.piles > MAX_PILES or self.depth > MAX_DEPTH:
            raise ValueError("not a table that a batch can hold")
        self.passes, self.draw_size = rules.passes or 0, rules.draw
        self.wastes = rules.wastes if rules.stock_size else 0
        self.clear_all, self.must_play, self.cover_pair = rules.goal == "all", rules.must_play, rules.cover_pair
        self.waste_pairing, self.fresh_pair = rules.waste_pairing, rules.allows_fresh_pair
        self.face_up_stock = rules.face_up_stock
        for row in range(rules.rows):
            for place in range(row * (row + 1) // 2, (row + 1) * (row + 2) // 2):
                self.left_cover[place] = place + row + 1 if row + 1 < rules.rows else NONE

    def mark_exposed(self, out):
        cdef uint8_t[:, ::1] marks = out.view("uint8")
        cdef Py_ssize_t game
        cdef int place
        with nogil:
            for game in range(marks.shape[0]):
                for place in range(self.places):
                    marks[game, place] = self.is_exposed(&self.pyramid[game, 0], place)

    def mark_won(self, out):
        cdef uint8_t[::1] marks = out.view("uint8")
        cdef Py_ssize_t game
        with nogil:
            for game in range(marks.shape[0]):
                marks[game] = self.is_won(self.table(game))

    def mark_legal(self, out):
        """`out` starts as all false."""
        cdef uint8_t[:, ::1] marks = out.view("uint8")
        cdef int legal[MAX_LEGAL]
        cdef Py_ssize_t game
        cdef int index
        with nogil:
            for game in range(marks.shape[0]):
                for index in range(self.find_legal(self.table(game), legal)):
                    marks[game, legal[index]] = True

    def step(self, const int64_t[::1] actions):
        """Plays every action and returns -1; or plays none, and returns the first game whose action is illegal."""
        cdef Py_ssize_t game, refused = -1
        with nogil:
            for game in range(actions.shape[0]):
                if actions[game] != PASS and not self.is_legal(self.table(game), actions[game]):
                    refused = game
                    break
            for game in range(actions.shape[0] if refused < 0 else 0):
                if actions[game] != PASS:
                    self.play(self.table(game), <int>actions[game])
        return refused

    cdef inline Table table(self, Py_ssize_t game) noexcept nogil:
        return Table(
            &self.pyramid[game, 0], &self.cards[game, 0, 0], &self.sizes[game, 0], &self.pass_numbers[game], &self.fresh[game]
        )

    # Which actions are legal

    cdef inline bint is_exposed(self, const int8_t* pyramid, int place) noexcept nogil:
        cdef int left = self.left_cover[place]
        return pyramid[place] != NONE and (left == NONE or pyramid[left] == pyramid[left + 1] == NONE)

    cdef bint is_won(self, Table table) noexcept nogil:
        cdef int pile
        if table.pyramid[0] != NONE:
            return False
        for pile in range(self.piles if self.clear_all else 0):
            if table.sizes[pile]:
                return False
        return True

    cdef bint is_legal(self, Table table, int64_t action) noexcept nogil:
        cdef int legal[MAX_LEGAL]
        cdef int index
        for index in range(self.find_legal(table, legal)):
            if legal[index] == action:
                return True
        return False

    cdef int find_legal(self, Table table, int* legal) noexcept nogil:
        cdef bint from_pyramid = False
        if self.is_won(table):
            return 0
        cdef int count = self.find_removals(table, legal, &from_pyramid), waste
        if not self.wastes or self.must_play and from_pyramid:
            return count
        if not count and not self.passes and self.drawing_is_futile(table, legal):
            return 0
        if table.sizes[STOCK]:
            legal[count] = DRAW
            return count + 1
        for waste in range(WASTE, WASTE + self.wastes):
            if table.sizes[waste] and table.pass_number[0] != self.passes:
                legal[count] = REDEAL
                return count + 1
        return count

    cdef int find_removals(self, Table table, int* found, bint* from_pyramid) noexcept nogil:
        cdef int slots[MAX_SLOTS]
        cdef int ranks[MAX_SLOTS]
        cdef int available = 0, count = 0, place, pile, left, cover, low, high
        cdef const int8_t* top
        for place in range(self.places):
            left = self.left_cover[place]
            if self.is_exposed(table.pyramid, place):
                slots[available], ranks[available] = place, rank_of(table.pyramid[place])
                available += 1
            elif self.cover_pair and table.pyramid[place] != NONE:
                cover = left if table.pyramid[left + 1] == NONE else left + 1 if table.pyramid[left] == NONE else NONE
                if cover != NONE and self.is_exposed(table.pyramid, cover):
                    if rank_of(table.pyramid[place]) + rank_of(table.pyramid[cover]) == THIRTEEN:
                        found[count], from_pyramid[0] = removal(place, cover), True
                        count += 1
        for pile in range(1 if self.wastes and not self.face_up_stock else 0, self.piles):
            if table.sizes[pile]:
                slots[available] = self.places + pile
                ranks[available] = rank_of(table.cards[pile * self.depth + table.sizes[pile] - 1])
                available += 1
        for high in range(available):
            for low in range(high + 1):
                if ranks[high] + (ranks[low] if low < high else 0) == THIRTEEN:
                    found[count] = removal(slots[low], slots[high])
                    from_pyramid[0] |= slots[low] < self.places
                    count += 1
        if (self.waste_pairing or self.fresh_pair and table.fresh[0]) and table.sizes[WASTE] > 1:
            top = table.cards + WASTE * self.depth + table.sizes[WASTE] - 1
            if rank_of(top[0]) + rank_of(top[-1]) == THIRTEEN:
                found[count] = removal(self.places + WASTE, self.places + self.piles)
                count += 1
        return count

    cdef bint drawing_is_futile(self, Table table, int* scratch) noexcept nogil:
        """P8, on a copy. Each pass permutes the stock in the same way, so its order comes round again."""
        cdef int8_t cards[MAX_PILES * MAX_DEPTH]
        cdef int8_t sizes[MAX_PILES]
        cdef int8_t first_stock[MAX_DEPTH]
        cdef int32_t redeals = 0
        cdef uint8_t fresh = table.fresh[0]
        cdef bint from_pyramid = False
        cdef Table copy = Table(table.pyramid, &cards[0], &sizes[0], &redeals, &fresh)
        memcpy(cards, table.cards, self.piles * self.depth)
        memcpy(sizes, table.sizes, self.piles)
        while not self.find_removals(copy, scratch, &from_pyramid):
            if sizes[STOCK]:
                self.draw(copy)
                continue
            self.redeal(copy)
            if redeals == 1:
                memcpy(first_stock, cards, sizes[STOCK])
            elif not memcmp(first_stock, cards, sizes[STOCK]):
                return True
        return False

    # What an action does

    cdef void play(self, Table table, int action) noexcept nogil:
        cdef int high = 0, low
        if action == DRAW:
            self.draw(table)
        elif action == REDEAL:
            self.redeal(table)
        else:
            while removal(0, high + 1) <= action:
                high += 1
            low = action - removal(0, high)
            self.take(table, low)
            if high != low:
                self.take(table, high)
            table.fresh[0] = False

    cdef inline void take(self, Table table, int slot) noexcept nogil:
        if slot < self.places:
            table.pyramid[slot] = NONE
        else:
            self.pop(table, WASTE if slot == self.places + self.piles else slot - self.places)

    cdef void draw(self, Table table) noexcept nogil:
        cdef int turned
        for turned in range(min(self.draw_size, table.sizes[STOCK])):
            self.push(table, WASTE + turned % self.wastes, self.pop(table, STOCK))
        table.fresh[0] = True

    cdef void redeal(self, Table table) noexcept nogil:
        cdef int waste
        for waste in range(WASTE, WASTE + self.wastes):
            while table.sizes[waste]:
                self.push(table, STOCK, self.pop(table, waste))
        table.pass_number[0] += 1
        table.fresh[0] = False

    cdef inline int8_t pop(self, Table table, int pile) noexcept nogil:
        table.sizes[pile] -= 1
        cdef int8_t card = table.cards[pile * self.depth + table.sizes[pile]]
        table.cards[pile * self.depth + table.sizes[pile]] = NONE
        return card

    cdef inline void push(self, Table table, int pile, int8_t card) noexcept nogil:
        table.cards[pile * self.depth + table.sizes[pile]] = card
        table.sizes[pile] += 1
