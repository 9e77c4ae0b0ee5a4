package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.spml.common.Engine;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/**
 * The function that UCX calls from progress, both as {@code ucp_am_recv_callback_t} and as {@code ucp_err_handler_cb_t}:
 * its first argument tells which. One serves the process, since linking each costs milliseconds. An exception that left
 * it would end the JVM.
 */
final class Callbacks {
    /** The first argument for a {@link ShortWrite}. */
    static final long SHORT_WRITE = 0;

    private static final Map<Long, IntConsumer> FAILURE_LISTENERS = new ConcurrentHashMap<>();
    private static final Map<Long, Engine> PARCEL_RECEIVERS = new ConcurrentHashMap<>();
    private static final AtomicLong LAST_ID = new AtomicLong(SHORT_WRITE);

    static final long ADDRESS = link();

    private Callbacks() {}

    /** Returns the first argument for an endpoint's failure. {@code listener} gets the status. */
    static long onFailure(IntConsumer listener) {
        long id = LAST_ID.incrementAndGet();
        FAILURE_LISTENERS.put(id, listener);
        return id;
    }

    /** Returns the first argument for a worker's parcels. */
    static long onParcel(Engine receiver) {
        long id = -LAST_ID.incrementAndGet();
        PARCEL_RECEIVERS.put(id, receiver);
        return id;
    }

    static void forget(long id) {
        PARCEL_RECEIVERS.remove(id);
        FAILURE_LISTENERS.remove(id);
    }

    @SuppressWarnings("unused") // UCX calls it.
    private static long called(long id, long header, long status, long data, long length) {
        if (id == SHORT_WRITE) {
            ShortWrite.apply(header, data, length);
        } else if (id < 0) {
            Engine receiver = PARCEL_RECEIVERS.get(id);
            if (receiver != null) {
                receiver.parcelArrived(data, length);
            }
        } else {
            IntConsumer listener = FAILURE_LISTENERS.get(id);
            if (listener != null) {
                listener.accept((byte) status);
            }
        }
        return UcpAbi.UCS_OK;
    }

    private static long link() {
        var shape = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
        try {
            var target = MethodHandles.lookup().findStatic(Callbacks.class, "called", shape.toMethodType());
            return Linker.nativeLinker()
                    .upcallStub(target, shape, Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the callback is missing", e);
        }
    }
}
