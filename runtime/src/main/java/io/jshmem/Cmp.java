package io.jshmem;

/** How a wait or test compares an element, on the left, with a value. Comparisons are signed. */
public enum Cmp {
    /** Equal. */
    EQ(false, true, false),
    /** Not equal. */
    NE(true, false, true),
    /** Greater. */
    GT(false, false, true),
    /** Greater or equal. */
    GE(false, true, true),
    /** Less. */
    LT(true, false, false),
    /** Less or equal. */
    LE(true, true, false);

    private final boolean ifLess;
    private final boolean ifEqual;
    private final boolean ifGreater;

    Cmp(boolean ifLess, boolean ifEqual, boolean ifGreater) {
        this.ifLess = ifLess;
        this.ifEqual = ifEqual;
        this.ifGreater = ifGreater;
    }

    boolean holds(long element, long value) {
        if (element == value) {
            return ifEqual;
        }
        return element < value ? ifLess : ifGreater;
    }
}
