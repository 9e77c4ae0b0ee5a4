package io.jshmem.tck;

import io.jshmem.spi.Job;

/** A PE's place in the kit's job. */
final class Placement implements Job {
    private final int myPe;
    private final int[] nodes;
    private final long id;

    Placement(int myPe, int[] nodes, long id) {
        this.myPe = myPe;
        this.nodes = nodes;
        this.id = id;
    }

    @Override
    public int myPe() {
        return myPe;
    }

    @Override
    public int nPes() {
        return nodes.length;
    }

    @Override
    public int nodeOf(int pe) {
        return nodes[pe];
    }

    @Override
    public long id() {
        return id;
    }
}
