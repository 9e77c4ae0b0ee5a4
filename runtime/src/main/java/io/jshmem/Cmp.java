package io.jshmem;

/** How a wait or test compares an element, on the left, with a value. Comparisons are signed. */
public enum Cmp {
    /** Equal. */
    EQ,
    /** Not equal. */
    NE,
    /** Greater. */
    GT,
    /** Greater or equal. */
    GE,
    /** Less. */
    LT,
    /** Less or equal. */
    LE;

    boolean holds(long element, long value) {
        return switch (this) {
            case EQ -> element == value;
            case NE -> element != value;
            case GT -> element > value;
            case GE -> element >= value;
            case LT -> element < value;
            case LE -> element <= value;
        };
    }
}
