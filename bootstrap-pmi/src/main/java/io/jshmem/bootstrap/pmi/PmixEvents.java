package io.jshmem.bootstrap.pmi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Receives PMIx events, on the library's own thread. */
final class PmixEvents {
    /** The event that carries {@link News}. Codes below the base are the applications'. */
    static final int NEWS = PmixAbi.EXTERNAL_ERR_BASE - 7466;

    /** {@code pmix_notification_fn_t}. */
    private static final FunctionDescriptor HANDLER = FunctionDescriptor.ofVoid(
            JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

    private final Launcher.Events events;

    private PmixEvents(Launcher.Events events) {
        this.events = events;
    }

    /** A launcher may refuse. Then no news comes, and a failed job ends by the abort alone. */
    static void subscribe(PmixLibrary library, Launcher.Events events) {
        MethodHandle handle;
        try {
            handle = MethodHandles.lookup().bind(new PmixEvents(events), "handle", HANDLER.toMethodType());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the handler does not match its descriptor", e);
        }
        MemorySegment stub = Linker.nativeLinker().upcallStub(handle, HANDLER, Arena.global());
        MemorySegment codes = Arena.global()
                .allocateFrom(JAVA_INT, NEWS, PmixAbi.ERR_LOST_CONNECTION, PmixAbi.ERR_LOST_CONNECTION_TO_SERVER);
        library.call(
                "PMIx_Register_event_handler", codes.address(), codes.byteSize() / Integer.BYTES, 0, 0, stub.address());
    }

    @SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // libpmix calls it, with these arguments
    private void handle(
            long id,
            int code,
            long source,
            long infos,
            long infoCount,
            long results,
            long resultCount,
            long done,
            long doneData) {
        try {
            if (code == NEWS) {
                MemorySegment.ofAddress(infos)
                        .reinterpret(infoCount * PmixAbi.INFO.byteSize())
                        .elements(PmixAbi.INFO)
                        .forEach(this::read);
            } else {
                events.lost();
            }
            if (done != 0) {
                PmixLibrary.callAt(MemorySegment.ofAddress(done), PmixAbi.EVENT_ACTION_COMPLETE, 0, 0, 0, 0, doneData);
            }
        } catch (RuntimeException | Error e) {
            // Leaving an upcall, it would crash the JVM.
            System.err.println("jshmem: cannot handle a PMIx event: " + e);
        }
    }

    private void read(MemorySegment info) {
        MemorySegment value = info.asSlice(PmixAbi.INFO_VALUE);
        if (info.getString(0).equals(PmixAbi.EVENT_TEXT_MESSAGE)
                && value.get(JAVA_SHORT, PmixAbi.VALUE_TYPE) == PmixAbi.STRING) {
            events.heard(PmixLibrary.string(value.get(JAVA_LONG, PmixAbi.VALUE_DATA)));
        }
    }
}
