package io.jshmem.runtime.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Keeps the arenas of some segments from closing. The JDK does that only for the arguments of a downcall under way, so a
 * thread passes each segment to a native stub that calls straight back into Java, and waits there.
 */
final class PinningThread extends Thread {
    /** Each segment nests two calls deeper. */
    static final int MOST_SEGMENTS = 128;

    static final String CLOSED = "the arena of a segment to expose is closed";

    private static final long STACK_BYTES = 4 << 20;
    private static final MethodHandle CALL_BACK_WITH = link();

    private final CompletableFuture<Boolean> pinned = new CompletableFuture<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final CompletableFuture<Boolean> unpinned = new CompletableFuture<>();
    private final List<MemorySegment> segments;
    private int depth;

    private PinningThread(List<MemorySegment> segments) {
        super(null, null, "jshmem window pin", STACK_BYTES, false);
        this.segments = segments;
        setDaemon(true);
    }

    /** Throws IllegalStateException if an arena is closed already. */
    static PinningThread holding(List<MemorySegment> segments) {
        PinningThread thread = new PinningThread(segments);
        thread.start();
        try {
            thread.pinned.join();
            return thread;
        } catch (CompletionException e) {
            thread.release();
            throw new IllegalStateException(CLOSED, e.getCause());
        }
    }

    /** On return this thread holds nothing. */
    void release() {
        released.complete(true);
        unpinned.join();
    }

    private static MethodHandle link() {
        FunctionDescriptor takesAddress = FunctionDescriptor.ofVoid(ValueLayout.ADDRESS);
        try {
            MethodHandle target = MethodHandles.lookup()
                    .findStatic(
                            PinningThread.class, "calledBack", MethodType.methodType(void.class, MemorySegment.class));
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(linker.upcallStub(target, takesAddress, Arena.global()), takesAddress);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot find the upcall's target", e);
        }
    }

    @SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // The upcall's target.
    static void calledBack(MemorySegment held) {
        ((PinningThread) currentThread()).descend();
    }

    @Override
    public void run() {
        descend();
        unpinned.complete(true);
    }

    /** Lets nothing escape, since an exception that leaves an upcall ends the JVM. */
    private void descend() {
        try {
            if (depth < segments.size()) {
                CALL_BACK_WITH.invokeExact(segments.get(depth++));
            } else {
                pinned.complete(true);
                released.join();
            }
        } catch (Throwable e) {
            pinned.completeExceptionally(e);
        }
    }
}
