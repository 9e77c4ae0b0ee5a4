package io.jshmem.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** This machine's name, without the look-up in DNS that {@code InetAddress} makes. */
public final class HostName {
    private static final int ROOM = 256;

    private HostName() {}

    /** The kernel's name for it. */
    public static String get() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(ROOM);
            LibcFunction.returningInt("gethostname").call(name.address(), ROOM - 1);
            return name.getString(0);
        }
    }
}
