package io.jshmem.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;

/** Reads what a native library can only print. */
public final class PrintedText {
    private static final LibcFunction FMEMOPEN = LibcFunction.returningLong("fmemopen");
    private static final LibcFunction FCLOSE = LibcFunction.returningInt("fclose");

    private PrintedText() {}

    /** The first {@code mostBytes} that {@code printer} writes to the {@code FILE *} that it is given. */
    public static String capture(int mostBytes, LongConsumer printer) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(mostBytes + 1L);
            long file = FMEMOPEN.call(
                    text.address(), mostBytes, arena.allocateFrom("w").address());
            if (file == 0) {
                throw new OutOfMemoryError("fmemopen failed");
            }
            try {
                printer.accept(file);
            } finally {
                FCLOSE.call(file);
            }
            return text.getString(0);
        }
    }
}
