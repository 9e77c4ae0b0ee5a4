package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.NativeFunction;
import io.jshmem.spi.ComponentException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A PSM2 endpoint with one handler. One thread at a time may call it, and most calls may run the handler, which in turn
 * may call only {@link #reply} and {@link #sourceOf}.
 */
final class Endpoint {
    /** The most arguments that a message of ours has. */
    static final int MOST_ARGUMENTS = 8;

    /** With the device {@code self} alone the library sets no limit. */
    private static final int LARGEST_PAYLOAD = 16 << 10;

    private static final long CLOSE_TIMEOUT_NANOS = 1_000_000_000;
    private static final long STATUS_ERROR = Abi.offset(Abi.MQ_STATUS, "error_code");
    private static final MemorySegment HANDLER = link();

    /** Where the handler delivers. A process has one endpoint at a time. */
    private static @Nullable Receiver receiver;

    /** Takes the active messages. */
    interface Receiver {
        /** What the two addresses point at ends with the call. */
        void receive(long token, long arguments, int count, long payload, int length);

        /** Hears what {@link #receive} threw. It must not throw. */
        void broke(Throwable cause);
    }

    private final Psm2 psm;
    private final NativeFunction poll;
    private final NativeFunction request;
    private final NativeFunction reply;
    private final NativeFunction getSource;
    private final NativeFunction isend;
    private final NativeFunction irecv;
    private final NativeFunction ipeek;
    private final NativeFunction test;

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment result = arena.allocate(JAVA_LONG);
    private final MemorySegment source = arena.allocate(JAVA_LONG);
    private final MemorySegment status = arena.allocate(Abi.MQ_STATUS);
    private final MemorySegment tag = arena.allocate(Abi.TAG_BYTES, Abi.TAG_BYTES);
    private final MemorySegment wholeTag = arena.allocate(Abi.TAG_BYTES, Abi.TAG_BYTES);

    private final long handle;
    private final long id;
    private long queue;
    private int handlerIndex;
    private int payloadBytes;

    /** Endpoints can connect only if they were opened with the same {@code jobKey}. */
    Endpoint(Psm2 psm, long jobKey) {
        this.psm = psm;
        poll = psm.function("psm2_poll");
        request = psm.function("psm2_am_request_short");
        reply = psm.function("psm2_am_reply_short");
        getSource = psm.function("psm2_am_get_source");
        isend = psm.function("psm2_mq_isend2");
        irecv = psm.function("psm2_mq_irecv2");
        ipeek = psm.function("psm2_mq_ipeek");
        test = psm.function("psm2_mq_test");
        wholeTag.fill((byte) -1);

        MemorySegment options = arena.allocate(Abi.OPEN_OPTIONS);
        psm.run("psm2_ep_open_opts_get_defaults", options.address());
        // Else it binds this thread to one core, and with it every thread started from here.
        options.set(JAVA_INT, Abi.offset(Abi.OPEN_OPTIONS, "affinity"), Abi.AFFINITY_SKIP);
        MemorySegment uuid = arena.allocate(Abi.UUID_BYTES, Long.BYTES);
        uuid.set(JAVA_LONG, 0, jobKey);
        psm.run("psm2_ep_open", uuid.address(), options.address(), result.address(), source.address());
        handle = result.get(JAVA_LONG, 0);
        id = source.get(JAVA_LONG, 0);
        try {
            prepare();
        } catch (ComponentException e) {
            close();
            throw e;
        }
    }

    private void prepare() {
        psm.run("psm2_mq_init", handle, Abi.MQ_ORDERMASK_NONE, 0, 0, result.address());
        queue = result.get(JAVA_LONG, 0);
        MemorySegment handlers = arena.allocateFrom(JAVA_LONG, HANDLER.address());
        psm.run("psm2_am_register_handlers", handle, handlers.address(), 1, result.address());
        handlerIndex = result.get(JAVA_INT, 0);
        MemorySegment limits = arena.allocate(Abi.AM_PARAMETERS);
        psm.run("psm2_am_get_parameters", handle, limits.address(), limits.byteSize(), result.address());
        if (limit(limits, "max_nargs") < MOST_ARGUMENTS) {
            throw new ComponentException("this PSM2 allows " + limit(limits, "max_nargs") + " arguments in a message,"
                    + " and " + MOST_ARGUMENTS + " are needed; install version 11.2 or later");
        }
        int either = Math.min(limit(limits, "max_request_short"), limit(limits, "max_reply_short"));
        // Half of it holds whole elements too, for a compare-and-swap.
        payloadBytes = Math.min(either, LARGEST_PAYLOAD) & -(2 * Long.BYTES);
    }

    private static int limit(MemorySegment limits, String field) {
        return limits.get(JAVA_INT, Abi.offset(Abi.AM_PARAMETERS, field));
    }

    static void deliverTo(Receiver newReceiver) {
        receiver = newReceiver;
    }

    long id() {
        return id;
    }

    /** The library does not check this limit. */
    int payloadBytes() {
        return payloadBytes;
    }

    /** The peer's address, or nothing if it did not answer within about {@code nanos}. */
    OptionalLong connect(long peerId, long nanos) {
        try (Arena call = Arena.ofConfined()) {
            long ids = call.allocateFrom(JAVA_LONG, peerId).address();
            long errors = call.allocate(JAVA_INT).address();
            int error = (int) psm.function("psm2_ep_connect").call(handle, 1, ids, 0, errors, result.address(), nanos);
            if (error == Abi.TIMEOUT) {
                return OptionalLong.empty();
            }
            psm.check("psm2_ep_connect", error);
            return OptionalLong.of(result.get(JAVA_LONG, 0));
        }
    }

    /** Sends what {@code frame} holds. While the peer's queue is full it spins, for ever if the peer is dead. */
    void request(long peer, Frame frame, int flags) {
        psm.check("psm2_am_request_short", send(request, peer, frame, flags));
    }

    void reply(long token, Frame frame) {
        psm.check("psm2_am_reply_short", send(reply, token, frame, Abi.AM_FLAG_NONE));
    }

    private int send(NativeFunction function, long to, Frame frame, int flags) {
        long arguments = frame.argumentsAddress();
        long payload = frame.payloadAddress();
        return (int)
                function.call(to, handlerIndex, arguments, frame.argumentCount(), payload, frame.length(), flags, 0, 0);
    }

    long sourceOf(long token) {
        psm.check("psm2_am_get_source", (int) getSource.call(token, source.address()));
        return Psm2.word(source.address(), 0);
    }

    /** Says whether anything had arrived. */
    boolean poll() {
        int outcome = (int) poll.call(handle);
        if (outcome == Abi.OK_NO_PROGRESS) {
            return false;
        }
        psm.check("psm2_poll", outcome);
        return true;
    }

    /** Starts a matched send. The library holds {@code data} until {@link #nextFinished} gives the result. */
    long startSend(long peer, int match, MemorySegment data) {
        tag.set(JAVA_INT, 0, match);
        int error = (int)
                isend.call(queue, peer, 0, tag.address(), data.address(), data.byteSize(), 0, result.address(), 0);
        psm.check("psm2_mq_isend2", error);
        return result.get(JAVA_LONG, 0);
    }

    /** As {@link #startSend}. */
    long startReceive(long peer, int match, MemorySegment room) {
        tag.set(JAVA_INT, 0, match);
        int error = (int) irecv.call(
                queue,
                peer,
                tag.address(),
                wholeTag.address(),
                0,
                room.address(),
                room.byteSize(),
                0,
                result.address());
        psm.check("psm2_mq_irecv2", error);
        return result.get(JAVA_LONG, 0);
    }

    /** Retires a matched send or receive that is complete, or returns 0. */
    long nextFinished() {
        int outcome = (int) ipeek.call(queue, result.address());
        if (outcome == Abi.MQ_NO_COMPLETIONS) {
            return 0;
        }
        psm.check("psm2_mq_ipeek", outcome);
        long finished = result.get(JAVA_LONG, 0);
        psm.check("psm2_mq_test", (int) test.call(result.address(), status.address()));
        psm.check("a matched transfer", status.get(JAVA_INT, STATUS_ERROR));
        return finished;
    }

    /** Only for an endpoint that no other process knows: the library frees its handlers first, and polls afterwards. */
    void close() {
        psm.run("psm2_ep_close", handle, Abi.CLOSE_GRACEFUL, CLOSE_TIMEOUT_NANOS);
    }

    @SuppressWarnings("UnusedMethod") // The upcall's target.
    private static int handle(long token, long arguments, int count, long payload, int length) {
        Receiver to = receiver;
        if (to != null) {
            try {
                to.receive(token, arguments, count, payload, length);
            } catch (Throwable cause) {
                // Leaving the upcall, it would end the JVM.
                to.broke(cause);
            }
        }
        return 0;
    }

    private static MemorySegment link() {
        FunctionDescriptor shape = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_INT);
        try {
            MethodHandle target = MethodHandles.lookup().findStatic(Endpoint.class, "handle", shape.toMethodType());
            return Linker.nativeLinker().upcallStub(target, shape, Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot find the upcall's target", e);
        }
    }
}
