"""Which cards are exposed (P3) and which of them make thirteen (P4).

A pyramid arrives as one byte a place, apex first: the card's rank, or 0 where the place is empty.
"""

cdef enum:
    MAX_PLACES = 45
    THIRTEEN = 13


cdef int find_exposed(bytes ranks, int* found, int* only_cover) except -1:
    """Fills `found` and returns how many. only_cover[place] is the one card lying there, or else -1."""
    cdef const unsigned char* rank = ranks
    cdef int size = len(ranks), count = 0, row = 0, row_end = 1, place, left
    cdef bint under_left, under_right
    if size > MAX_PLACES:
        raise ValueError(f"a pyramid has at most {MAX_PLACES} places")
    for place in range(size):
        if place == row_end:
            row += 1
            row_end += row + 1
        left = place + row + 1
        under_left = left < size and rank[left] != 0
        under_right = left + 1 < size and rank[left + 1] != 0
        only_cover[place] = left + under_right if rank[place] and under_left != under_right else -1
        if rank[place] and not under_left and not under_right:
            found[count] = place
            count += 1
    return count


def exposed(bytes ranks not None):
    cdef int found[MAX_PLACES]
    cdef int only_cover[MAX_PLACES]
    return tuple([found[i] for i in range(find_exposed(ranks, found, only_cover))])


def removals(bytes ranks not None, bytes tops not None, bint cover_pair):
    cdef int found[MAX_PLACES]
    cdef int only_cover[MAX_PLACES]
    cdef int count = find_exposed(ranks, found, only_cover), size = len(ranks), i, j, place
    cdef const unsigned char* rank = ranks
    cdef const unsigned char* top = tops
    cdef list kings = [], pairs = [], with_tops = []
    for i in range(count):
        place = found[i]
        if rank[place] == THIRTEEN:
            kings.append((place,))
            continue
        for j in range(i + 1, count):
            if rank[place] + rank[found[j]] == THIRTEEN:
                pairs.append((place, found[j]))
        for j in range(len(tops)):
            if rank[place] + top[j] == THIRTEEN:
                with_tops.append((place, size + j))
        if cover_pair:
            for j in range(place):
                if only_cover[j] == place and rank[place] + rank[j] == THIRTEEN:
                    pairs.append((j, place))
    return kings + pairs + with_tops
