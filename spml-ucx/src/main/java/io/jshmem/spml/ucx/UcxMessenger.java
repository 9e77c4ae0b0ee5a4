package io.jshmem.spml.ucx;

import io.jshmem.spi.spml.Messenger;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Parcels as eager active messages. They take no tickets, so no fence or quiet waits for them. */
final class UcxMessenger implements Messenger {
    static final int MESSAGE_ID = 1;

    private final Worker worker;
    private final Endpoints endpoints;
    private final Staging staging;

    UcxMessenger(Worker worker, Endpoints endpoints, Staging staging) {
        this.worker = worker;
        this.endpoints = endpoints;
        this.staging = staging;
    }

    @Override
    public int maxBytes() {
        return Staging.PARCEL_BYTES;
    }

    @Override
    public boolean trySend(int pe, MemorySegment parcel) {
        Endpoint endpoint = endpoints.to(pe);
        worker.enter();
        try {
            if (!endpoint.hasRoomForParcel()) {
                return false;
            }
            endpoint.sendParcel(staging.copyOfParcel(parcel), parcel.byteSize());
            return true;
        } finally {
            worker.unlock();
        }
    }

    @Override
    public void listen(Consumer<MemorySegment> arrived) {
        worker.deliverParcelsTo(arrived);
    }
}
