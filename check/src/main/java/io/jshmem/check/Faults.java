package io.jshmem.check;

/** How many wrong results there were, and the first: in whose memory, from whose operations, and what was wrong. */
record Faults(long count, int owner, int origin, String what) {
    static final Faults NONE = new Faults(0, 0, 0, "");

    static Faults one(int owner, int origin, String what) {
        return new Faults(1, owner, origin, what);
    }

    boolean isEmpty() {
        return count == 0;
    }

    Faults and(Faults later) {
        return isEmpty() ? later : new Faults(count + later.count, owner, origin, what);
    }

    String describe(Nodes nodes) {
        return "from " + nodes.nameOfPe(origin) + " to " + nodes.nameOfPe(owner) + ": " + what
                + (count > 1 ? "; and " + (count - 1) + " more" : "");
    }
}
