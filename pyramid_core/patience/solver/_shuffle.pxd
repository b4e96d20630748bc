# The shuffle behind numbered deals. People keep those numbers, so it must never change.

from libc.stdint cimport uint8_t, uint64_t


cdef inline uint64_t split_mix(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t value = (state[0] ^ state[0] >> 30) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ value >> 27) * 0x94D049BB133111EBULL
    return value ^ value >> 31


cdef inline void shuffle(uint64_t number, uint8_t* cards, int size) noexcept nogil:
    """Writes one or two packs in the deal's order, as indexes into DECK: Fisher-Yates, fed by SplitMix64."""
    cdef int index, other
    for index in range(size):
        cards[index] = index % 52
    for index in range(size - 1, 0, -1):
        other = split_mix(&number) % <uint64_t>(index + 1)
        cards[index], cards[other] = cards[other], cards[index]
