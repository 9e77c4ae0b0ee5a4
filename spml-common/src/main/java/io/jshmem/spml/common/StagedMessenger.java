package io.jshmem.spml.common;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spi.spml.Messenger;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends each parcel from a registered buffer, as one message. */
final class StagedMessenger implements Messenger {
    private static final int BURST_ON_CARD = 64;
    private static final byte[] NO_HEAD = {};

    private final Engine engine;

    /** The last parcel's transfer, if it ended at once. The engine's lock guards it. */
    private @Nullable Transfer spare;

    StagedMessenger(Engine engine) {
        this.engine = engine;
    }

    @Override
    public int maxBytes() {
        return Staging.PARCEL_BYTES;
    }

    @Override
    public boolean trySend(int pe, MemorySegment parcel) {
        return trySend(pe, NO_HEAD, 0, parcel, 0, Math.toIntExact(parcel.byteSize()));
    }

    @Override
    public boolean trySend(int pe, byte[] head, int headLength, MemorySegment body, long offset, int bodyLength) {
        Objects.checkIndex(headLength + bodyLength - 1, maxBytes());
        Connection connection = engine.connectionTo(pe);
        engine.enter();
        try {
            if (!connection.hasRoomForParcel()) {
                return false;
            }
            Transfer copy = gather(head, headLength, body, offset, bodyLength);
            spare = connection.sendParcel(copy) ? copy : null;
            return true;
        } finally {
            engine.unlock();
        }
    }

    private Transfer gather(byte[] head, int headLength, MemorySegment body, long offset, int bodyLength) {
        int length = headLength + bodyLength;
        Staging.Buffer buffer = engine.staging().takeForMessage(length);
        try {
            MemorySegment.copy(head, 0, buffer.memory(), ValueLayout.JAVA_BYTE, 0, headLength);
            MemorySegment.copy(body, JAVA_BYTE, offset, buffer.memory(), JAVA_BYTE, headLength, bodyLength);
        } catch (RuntimeException | InternalError e) {
            buffer.giveBack();
            throw e;
        }
        if (spare == null) {
            return new Transfer(Transfer.Kind.PARCEL, buffer, length);
        }
        spare.hold(buffer, length);
        return spare;
    }

    @Override
    public void listen(Consumer<MemorySegment> arrived) {
        listenInPlace((buffer, offset, length) -> arrived.accept(buffer.asSlice(offset, length)));
    }

    @Override
    public void listenInPlace(Receiver receiver) {
        engine.deliverParcelsTo(receiver);
    }

    @Override
    public int burst() {
        return engine.driver().usesCard() ? BURST_ON_CARD : Messenger.super.burst();
    }
}
