package io.jshmem.runtime.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;

/** A PE's place in a job, and what it needs in order to take it. */
public final class Membership {
    /** PE 0 has two threads and a socket for each. */
    public static final int MOST_PES = 4096;

    /** Whoever records a handshake can try secrets against it at leisure. */
    public static final int SHORTEST_SECRET = 16;

    final InetSocketAddress first;
    final int pe;
    final int pes;
    final byte[] secret;

    /** Throws IllegalArgumentException, which never quotes the secret. */
    public Membership(InetSocketAddress first, int pe, int pes, String secret) {
        checkNumbers(pe, pes);
        if (first.getPort() == 0) {
            throw new IllegalArgumentException("PE " + pe + ": the port of PE 0 is 0. Name one that all PEs know.");
        }
        if (secret.length() < SHORTEST_SECRET) {
            throw new IllegalArgumentException("PE " + pe + ": the secret needs " + SHORTEST_SECRET
                    + " characters or more. Make one with: openssl rand -hex 16");
        }
        this.first = first;
        this.pe = pe;
        this.pes = pes;
        this.secret = secret.getBytes(UTF_8);
    }

    /** Throws IllegalArgumentException unless a job can have such a PE. */
    public static void checkNumbers(int pe, int pes) {
        if (pes < 1 || pes > MOST_PES) {
            throw new IllegalArgumentException("PE " + pe + ": a job that is joined over TCP has 1 to " + MOST_PES
                    + " PEs, not " + pes + ". Start a larger one with mpirun or srun.");
        }
        if (pe < 0 || pe >= pes) {
            throw new IllegalArgumentException(
                    "PE " + pe + ": the PEs of a job of " + pes + " have the numbers 0 to " + (pes - 1) + ".");
        }
    }

    /** PE 0's address as the user gave it. */
    String where() {
        String host = first.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + first.getPort();
    }
}
