# Sets of up to 64 places or pile cards, and counters packed into one word.

from libc.stdint cimport uint64_t

ctypedef uint64_t Bits

cdef extern from *:
    """
    #if defined(_MSC_VER) && defined(_WIN64)
    #include <intrin.h>
    static __inline int pyramid_lowest(uint64_t b) { unsigned long i; _BitScanForward64(&i, b); return (int)i; }
    static __inline int pyramid_highest(uint64_t b) { unsigned long i; _BitScanReverse64(&i, b); return (int)i; }
    #elif defined(__GNUC__)
    #define pyramid_lowest(b) __builtin_ctzll(b)
    #define pyramid_highest(b) (63 - __builtin_clzll(b))
    #else
    static int pyramid_lowest(uint64_t b) { int i = 0; while (!(b >> i & 1)) i++; return i; }
    static int pyramid_highest(uint64_t b) { int i = 63; while (!(b >> i)) i--; return i; }
    #endif
    #if defined(__GNUC__) && (defined(__POPCNT__) || defined(__aarch64__))
    #define pyramid_count(b) __builtin_popcountll(b)
    #else
    static CYTHON_INLINE int pyramid_count(uint64_t b) {
        b -= b >> 1 & 0x5555555555555555ULL;
        b = (b & 0x3333333333333333ULL) + (b >> 2 & 0x3333333333333333ULL);
        return (int)(((b + (b >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56);
    }
    #endif
    #ifdef __BMI2__
    #include <immintrin.h>
    #define pyramid_chosen(b, which) _pdep_u64(which, b)
    #else
    static CYTHON_INLINE uint64_t pyramid_chosen(uint64_t b, uint64_t which) {
        uint64_t chosen = 0;
        for (; b && which; b &= b - 1, which >>= 1) chosen |= b & (0 - b) & (0 - (which & 1));
        return chosen;
    }
    #endif
    """
    # The set's members, counted from its lowest, for which `which` has a bit.
    Bits chosen "pyramid_chosen" (Bits bits, Bits which) noexcept nogil
    int count "pyramid_count" (Bits bits) noexcept nogil
    # The set must not be empty.
    int lowest "pyramid_lowest" (Bits bits) noexcept nogil
    int highest "pyramid_highest" (Bits bits) noexcept nogil


cdef inline Bits bit(int index) noexcept nogil:
    return (<Bits>1) << index


cdef inline Bits below(int index) noexcept nogil:
    return bit(index) - 1



# A count from 0 to 15 for each rank from ace to queen, five bits apiece. The fifth bit catches the borrow
# of a subtraction, which compares all twelve at once.
ctypedef uint64_t Tally


cdef inline Tally one(int rank) noexcept nogil:
    return bit(5 * rank - 5)


cdef inline Tally each(int number) noexcept nogil:
    return 0x084210842108421ULL * <Tally>number


cdef inline int of_rank(Tally tally, int rank) noexcept nogil:
    return tally >> (5 * rank - 5) & 15


cdef inline bint at_least(Tally a, Tally b) noexcept nogil:
    return (a + each(16) - b) & each(16) == each(16)


cdef inline Tally excess(Tally a, Tally b) noexcept nogil:
    """Rank by rank, how far `a` exceeds `b`."""
    cdef Tally difference = a + each(16) - b, kept = difference & each(16)
    return difference & (kept - (kept >> 4))


cdef inline Tally lesser(Tally a, Tally b) noexcept nogil:
    return a - excess(a, b)


cdef inline Tally greater(Tally a, Tally b) noexcept nogil:
    return b + excess(a, b)
