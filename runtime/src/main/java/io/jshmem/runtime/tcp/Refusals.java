package io.jshmem.runtime.tcp;

import io.jshmem.runtime.bootstrap.WaitTable;
import java.util.BitSet;

/** The reasons why a job cannot start that both PE 0 and an all-gather can find. */
final class Refusals {
    private Refusals() {}

    static String otherSize(int pe, int itsSize, int otherPe, int othersSize) {
        return "PE " + pe + " expects a job of " + itsSize + " PEs, and PE " + otherPe + " one of " + othersSize
                + ". Give all the same size (WORLD_SIZE).";
    }

    static String takenTwice(int pe, String byWhom) {
        return "The number of PE " + pe + " is taken twice" + byWhom + ". Give each PE a number of its own (RANK).";
    }

    /** "PE 2", or "PEs 1,3-5". */
    static String missing(BitSet present, int pes) {
        BitSet missing = new BitSet();
        missing.set(0, pes);
        missing.andNot(present);
        return (missing.cardinality() == 1 ? "PE " : "PEs ") + WaitTable.ranges(missing);
    }
}
