package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.PeerLostException;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;

/** How the target answers. */
enum Status {
    OK,
    /** The payload gives the reason. */
    REFUSED,
    /** The PE has left the job. */
    GONE;

    /** Makes the exception later, on the thread that throws it. */
    Supplier<RuntimeException> failure(int pe, MemorySegment payload) {
        String reason = new String(payload.toArray(JAVA_BYTE), UTF_8);
        return this == GONE
                ? () -> new PeerLostException(pe, "it left the job before it answered an access to its memory")
                : () -> new AccessRefusedException("PE " + pe + " refuses the access: " + reason);
    }
}
