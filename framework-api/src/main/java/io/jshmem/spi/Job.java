package io.jshmem.spi;

import java.net.InetAddress;
import java.util.Optional;
import java.util.stream.IntStream;

/** Who this PE is and where the others run. Nothing here communicates. */
public interface Job {
    /** This PE's number. */
    int myPe();

    /** The number of PEs. */
    int nPes();

    /** The node of a PE, counted from 0. PEs of one node share a kernel and an IPC namespace. */
    int nodeOf(int pe);

    /** A random number that all PEs of this job share. */
    long id();

    /** Whether {@code pe} runs on this PE's node. */
    default boolean isNeighbour(int pe) {
        return nodeOf(pe) == nodeOf(myPe());
    }

    /** The PEs of this node in ascending order, this one among them. */
    default int[] neighbours() {
        return IntStream.range(0, nPes()).filter(this::isNeighbour).toArray();
    }

    /** The bootstrap's {@link io.jshmem.spi.bootstrap.Bootstrap#secret() secret}. Never send it or print it. */
    default Optional<byte[]> secret() {
        return Optional.empty();
    }

    /** The bootstrap's {@link io.jshmem.spi.bootstrap.Bootstrap#localAddress() address} for this PE. */
    default Optional<InetAddress> localAddress() {
        return Optional.empty();
    }
}
