package io.jshmem.spi.spml;

/** The atomics that every transport has, on words of 4 or 8 bytes. Each gives the old value. */
public enum AtomicOp {
    /** Changes nothing, and works on a region that is not writable. */
    READ,
    /** Stores the operand. */
    SWAP,
    /** Stores the operand if the word equals the comparand. */
    COMPARE_SWAP,
    /** Integer addition, which wraps. */
    ADD,
    /** Bitwise and. */
    AND,
    /** Bitwise or. */
    OR,
    /** Bitwise exclusive or. */
    XOR
}
