package io.jshmem.spml.tcp;

/**
 * The unit on a connection. Its body is padded to a multiple of 8 bytes. All PEs have one byte order.
 *
 * <pre>
 * type (1) and channel (3), as one int | length of the body (4) | body
 *
 * PARCEL     the parcel
 * REQUEST    the Request's code (8) | region (8) | offset (8) | data
 * REPLY      the data, for the oldest request that has a reply and has not got it
 * REFUSAL    the reason in UTF-8, in place of that reply
 * COMPLAINT  the reason why a request of this channel, one without a reply, was refused
 * HEARTBEAT  nothing
 * LOSS       a PE that the sender has lost (4) | the reason
 * </pre>
 */
final class Frame {
    static final int PARCEL = 1;
    static final int REQUEST = 2;
    static final int REPLY = 3;
    static final int REFUSAL = 4;
    static final int COMPLAINT = 5;
    static final int HEARTBEAT = 6;
    static final int LOSS = 7;

    static final int HEADER_BYTES = 8;
    static final int REQUEST_BYTES = 24;
    static final int CHANNELS = 1 << 24;
    static final int LONGEST_BODY = (256 << 10) + 256;

    private Frame() {}

    static int tag(int type, int channel) {
        return type | channel << 8;
    }

    static int type(int tag) {
        return tag & 0xFF;
    }

    static int channel(int tag) {
        return tag >>> 8;
    }

    /** The bytes that a frame takes on the connection. */
    static int size(int bodyLength) {
        return HEADER_BYTES + ((bodyLength + 7) & -8);
    }
}
