package io.jshmem.spi.spml;

import io.jshmem.spi.smsc.SingleCopy;
import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.SharedSegment;
import java.util.Optional;

/** The selected {@code sshmem} and {@code smsc} components, for a transport that works within a node. */
public interface NodeServices {
    /**
     * Creates a segment from the first provider that can. Its key names the provider, as does that of a heap region's
     * backing, so both suit {@link #attach}.
     */
    SharedSegment create(long byteSize);

    /** Maps a neighbour's segment. */
    Attachment attach(byte[] key);

    /** The single-copy module, if any is usable. The transport does not close it. */
    Optional<SingleCopy> singleCopy();
}
