package io.jshmem.memheap;

import io.jshmem.spi.spml.RemoteKey;

/** Stands in for a transport's key to a window that the transport could not register. Its owner serves requests instead. */
public enum Unregistered implements RemoteKey {
    KEY
}
