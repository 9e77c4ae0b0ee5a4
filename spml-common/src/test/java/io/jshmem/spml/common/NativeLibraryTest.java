package io.jshmem.spml.common;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.os.LibcFunction;
import io.jshmem.os.NativeFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class NativeLibraryTest {
    private static final int SIGPIPE = 13;
    private static final long SIG_IGN = 1;

    @Test
    void aHandlerThatALibraryReplacesIsPutBack() {
        NativeFunction signal = new NativeLibrary("libc.so.6", "").function("signal");
        long jvms = handler();

        long during = NativeLibrary.keepingSignals(() -> {
            signal.call(SIGPIPE, SIG_IGN);
            return handler();
        });

        assertThat(during).isEqualTo(SIG_IGN).isNotEqualTo(jvms);
        assertThat(handler()).isEqualTo(jvms);
    }

    private static long handler() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment action = arena.allocate(JAVA_LONG, 32);
            LibcFunction.returningInt("sigaction").call(SIGPIPE, 0, action.address());
            return action.get(JAVA_LONG, 0);
        }
    }
}
