package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.spml.common.Engine;
import io.jshmem.spml.common.RequestMessage;
import io.jshmem.spml.common.Transfer;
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

    private static final Map<Long, IntConsumer> FAILURE_LISTENERS = new ConcurrentHashMap<>();
    private static final Map<Long, Engine> RECEIVERS = new ConcurrentHashMap<>();
    private static final AtomicLong LAST_ID = new AtomicLong();

    static final long ADDRESS = link();

    private Callbacks() {}

    /** Returns the first argument for an endpoint's failure. {@code listener} gets the status. */
    static long onFailure(IntConsumer listener) {
        long id = LAST_ID.incrementAndGet();
        FAILURE_LISTENERS.put(id, listener);
        return id;
    }

    /** Returns the first argument for a worker's active messages. */
    static long onMessage(Engine receiver) {
        long id = -LAST_ID.incrementAndGet();
        RECEIVERS.put(id, receiver);
        return id;
    }

    static void forget(long id) {
        RECEIVERS.remove(id);
        FAILURE_LISTENERS.remove(id);
    }

    @SuppressWarnings("unused") // UCX calls it.
    private static long called(long id, long header, long headerBytesOrStatus, long data, long length) {
        if (id < 0) {
            Engine receiver = RECEIVERS.get(id);
            if (receiver != null && headerBytesOrStatus == 0) {
                receiver.parcelArrived(data, length);
            } else if (receiver != null && headerBytesOrStatus == RequestMessage.HEADER_BYTES) {
                // Only puts and posts come this way, and they have no reply.
                Transfer reply = receiver.requestArrived(header, data, length);
                if (reply != null) {
                    reply.release();
                }
            }
        } else {
            IntConsumer listener = FAILURE_LISTENERS.get(id);
            if (listener != null) {
                listener.accept((byte) headerBytesOrStatus);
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
