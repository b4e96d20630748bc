"""Splits numbers that add up to zero into as many groups as possible that each add up to zero."""

from libc.stdint cimport int64_t, uint8_t

cdef enum:
    MOST = 24


def zero_sum_groups(nets):
    """The groups, as lists of indices. Exact, in time n * 2**n.

    Line the numbers up, and a group ends wherever the running total is zero. So the most groups that a set
    can give is the most that it gives without its last member, plus one if it adds up to zero.
    """
    cdef int member, count = len(nets)
    cdef int64_t amounts[MOST]
    if count > MOST:
        raise ValueError(f"at most {MOST} numbers can be grouped")
    for member in range(count):
        amounts[member] = nets[member]

    cdef uint8_t[::1] most_groups = bytearray(1 << count)
    cdef int members
    with nogil:
        for members in range(1, 1 << count):
            member = _best_last(members, count, &most_groups[0])
            most_groups[members] = most_groups[members ^ 1 << member] + (_total(members, count, amounts) == 0)

    groups = []
    members = (1 << count) - 1
    while members:
        if not groups or _total(members, count, amounts) == 0:
            group = []
            groups.append(group)
        member = _best_last(members, count, &most_groups[0])
        group.append(member)
        members ^= 1 << member
    return groups


cdef inline int64_t _total(int members, int count, const int64_t *amounts) noexcept nogil:
    cdef int64_t total = 0
    cdef int member
    for member in range(count):
        total += amounts[member] * (members >> member & 1)
    return total


cdef inline int _best_last(int members, int count, const uint8_t *most_groups) noexcept nogil:
    cdef int member, best = 0, most = -1
    for member in range(count):
        if members >> member & 1 and most_groups[members ^ 1 << member] > most:
            best, most = member, most_groups[members ^ 1 << member]
    return best
