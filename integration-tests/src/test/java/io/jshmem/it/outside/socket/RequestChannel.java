package io.jshmem.it.outside.socket;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Each call waits for its reply, so nothing is ever left for {@link #quiet()}. */
final class RequestChannel implements Channel {
    static final byte PUT = -1;
    static final byte GET = -2;

    /** A request is {@code kind:1 region:8 offset:8 length:4}, and then its data. Other kinds are atomics. */
    record Key(Line line, long region) implements RemoteKey {
        ByteBuffer call(byte kind, long offset, long length, byte[] data) {
            return line.call(ByteBuffer.allocate(21 + data.length)
                    .put(kind)
                    .putLong(region)
                    .putLong(offset)
                    .putInt(Math.toIntExact(length))
                    .put(data));
        }
    }

    @Override
    public void put(RemoteKey key, long offset, MemorySegment source) {
        ((Key) key).call(PUT, offset, source.byteSize(), source.toArray(JAVA_BYTE));
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        ByteBuffer reply = ((Key) key).call(GET, offset, destination.byteSize(), new byte[0]);
        destination.copyFrom(MemorySegment.ofBuffer(reply));
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // both ends run the same code
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        byte[] operands =
                ByteBuffer.allocate(16).putLong(operand).putLong(comparand).array();
        return ((Key) key).call((byte) op.ordinal(), offset, width, operands).getLong();
    }

    @Override
    public void quiet() {}
}
