package io.jshmem.spml.common;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spi.ComponentException;
import java.lang.foreign.MemorySegment;

/** Checks on the buffers that a program passes to a channel. */
public final class LocalMemory {
    /** Can reach any memory that is not confined. */
    private static final Thread OTHER_THREAD =
            Thread.ofPlatform().inheritInheritableThreadLocals(false).unstarted(() -> {});

    private LocalMemory() {}

    /** Whether the thread that happens to drive progress can use it. */
    public static boolean isShared(MemorySegment memory) {
        return memory.isAccessibleBy(OTHER_THREAD);
    }

    /** Throws unless this thread can store there. */
    public static void requireWritable(MemorySegment destination) {
        if (destination.isReadOnly()) {
            throw new IllegalArgumentException("the destination is read-only");
        }
        requireAccessible(destination);
    }

    /** Has the JVM throw if the memory is closed, or confined to another thread. */
    public static void requireAccessible(MemorySegment memory) {
        if (memory.isNative() && memory.byteSize() > 0) {
            var _ = memory.get(JAVA_BYTE, 0);
        }
    }

    /** What to throw at the program when fetched data could not be stored after its call had returned. */
    public static RuntimeException cannotStore(Throwable cause) {
        return explain("cannot store what a get fetched", "destination", cause);
    }

    /** What to throw at the program when a put's source could not be read after its call had returned. */
    public static RuntimeException cannotLoad(Throwable cause) {
        return explain("cannot read what a put is to send", "source", cause);
    }

    private static RuntimeException explain(String problem, String buffer, Throwable cause) {
        String message = problem + ": " + cause.getMessage();
        return cause instanceof IllegalStateException
                ? new IllegalStateException(message + ". Keep its " + buffer + " open until quiet", cause)
                : new ComponentException(message, cause);
    }
}
