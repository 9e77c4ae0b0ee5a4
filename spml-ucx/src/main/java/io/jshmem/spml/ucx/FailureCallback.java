package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/** The process's one {@code ucp_err_handler_cb_t}. UCX calls it from progress when an endpoint has failed. */
final class FailureCallback {
    private static final Map<Long, IntConsumer> LISTENERS = new ConcurrentHashMap<>();
    private static final AtomicLong LAST_ID = new AtomicLong();

    static final long ADDRESS = link();

    private FailureCallback() {}

    /** Returns the callback's argument. {@code listener} gets the status, and must not throw. */
    static long add(IntConsumer listener) {
        long id = LAST_ID.incrementAndGet();
        LISTENERS.put(id, listener);
        return id;
    }

    static void remove(long id) {
        LISTENERS.remove(id);
    }

    @SuppressWarnings("unused") // UCX calls it.
    private static void failed(long id, long endpoint, byte status) {
        IntConsumer listener = LISTENERS.get(id);
        if (listener != null) {
            listener.accept(status);
        }
    }

    private static long link() {
        FunctionDescriptor shape = FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_BYTE);
        try {
            var target = MethodHandles.lookup().findStatic(FailureCallback.class, "failed", shape.toMethodType());
            return Linker.nativeLinker()
                    .upcallStub(target, shape, Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the callback is missing", e);
        }
    }
}
