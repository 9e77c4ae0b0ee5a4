package io.jshmem.spml.ofi;

import io.jshmem.spml.common.Transfer;

/**
 * One call into libfabric that has yet to be made, or to complete.
 *
 * @param messageBytes of the message, with its header; 0 for libfabric's own read or write
 * @param own whether the driver made the transfer, and must release it
 */
record WorkRequest(OfiWire wire, Transfer transfer, long messageBytes, boolean own) {
    void completed() {
        transfer.progress--;
        if (own) {
            transfer.release();
        }
    }
}
