package io.jshmem.spml.common;

import io.jshmem.spi.spml.Messenger;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends each parcel from a registered buffer, as one message. */
final class StagedMessenger implements Messenger {
    private static final int BURST_ON_CARD = 64;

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
        Objects.checkIndex(parcel.byteSize() - 1, maxBytes());
        Line line = engine.lineTo(pe);
        engine.enter();
        try {
            if (!line.hasRoomForParcel()) {
                return false;
            }
            Transfer copy = copyOf(parcel);
            spare = line.sendParcel(copy) ? copy : null;
            return true;
        } finally {
            engine.unlock();
        }
    }

    private Transfer copyOf(MemorySegment parcel) {
        long length = parcel.byteSize();
        Staging.Buffer buffer = engine.staging().takeForMessage(length);
        try {
            MemorySegment.copy(parcel, 0, buffer.memory(), 0, length);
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
        engine.deliverParcelsTo(arrived);
    }

    @Override
    public int burst() {
        return engine.driver().usesCard() ? BURST_ON_CARD : Messenger.super.burst();
    }
}
