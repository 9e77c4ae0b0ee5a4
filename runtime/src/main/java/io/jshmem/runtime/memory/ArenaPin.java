package io.jshmem.runtime.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Keeps the arenas of some segments from closing. The JDK does that only for the arguments of a downcall under way, so a
 * thread passes each segment to a native stub that calls straight back into Java, and waits there.
 */
final class ArenaPin implements AutoCloseable {
    /** Each segment nests two calls deeper. */
    private static final int SEGMENTS_PER_THREAD = 64;

    private static final MethodHandle CALL_BACK_WITH = link();

    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final List<Holder> holders = new ArrayList<>();

    /** Throws IllegalStateException if an arena is closed already. */
    ArenaPin(List<MemorySegment> segments) {
        Set<MemorySegment.Scope> seen = new HashSet<>();
        List<MemorySegment> onePerArena =
                segments.stream().filter(segment -> seen.add(segment.scope())).toList();
        try {
            for (int from = 0; from < onePerArena.size(); from += SEGMENTS_PER_THREAD) {
                int to = Math.min(from + SEGMENTS_PER_THREAD, onePerArena.size());
                Holder holder = new Holder(onePerArena.subList(from, to), released);
                holder.start();
                holders.add(holder);
                holder.pinned.join();
            }
        } catch (CompletionException e) {
            close();
            throw new IllegalStateException("the arena of a segment to expose is closed", e.getCause());
        }
    }

    /** On return the arenas can be closed. */
    @Override
    public void close() {
        released.complete(true);
        holders.forEach(holder -> holder.unpinned.join());
    }

    private static MethodHandle link() {
        FunctionDescriptor takesAddress = FunctionDescriptor.ofVoid(ValueLayout.ADDRESS);
        try {
            MethodHandle target = MethodHandles.lookup()
                    .findStatic(Holder.class, "calledBack", MethodType.methodType(void.class, MemorySegment.class));
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(linker.upcallStub(target, takesAddress, Arena.global()), takesAddress);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot find the upcall's target", e);
        }
    }

    private static final class Holder extends Thread {
        final CompletableFuture<Boolean> pinned = new CompletableFuture<>();
        final CompletableFuture<Boolean> unpinned = new CompletableFuture<>();
        private final List<MemorySegment> segments;
        private final CompletableFuture<Boolean> released;
        private int depth;

        Holder(List<MemorySegment> segments, CompletableFuture<Boolean> released) {
            super("jshmem window pin");
            this.segments = segments;
            this.released = released;
            setDaemon(true);
        }

        @SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // The upcall's target.
        static void calledBack(MemorySegment held) {
            ((Holder) currentThread()).descend();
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
}
