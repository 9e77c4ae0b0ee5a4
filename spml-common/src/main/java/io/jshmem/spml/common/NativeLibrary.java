package io.jshmem.spml.common;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.LibcFunction;
import io.jshmem.os.NativeFunction;
import io.jshmem.os.Unchecked;
import io.jshmem.spi.ComponentException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.function.Supplier;

/** A shared library, loaded for the life of the process, as such libraries keep threads and hooks. */
public final class NativeLibrary {
    /** SIGHUP, INT, QUIT, ILL, ABRT, BUS, FPE, SEGV, USR2, PIPE and TERM. */
    private static final int[] SIGNALS = {1, 2, 3, 4, 6, 7, 8, 11, 12, 13, 15};

    /** More than a {@code struct sigaction}, which starts with its handler. */
    private static final int ACTION_BYTES = 256;

    private static final LibcFunction SIGACTION = LibcFunction.returningInt("sigaction");

    private final String name;
    private final String remedy;
    private final SymbolLookup symbols;

    /** A {@link ComponentException} gives {@code remedy} if the library, or later a function, is missing. */
    public NativeLibrary(String name, String remedy) {
        this.name = name;
        this.remedy = remedy;
        try {
            symbols = keepingSignals(() -> Unchecked.load(name));
        } catch (IllegalArgumentException e) {
            throw new ComponentException("cannot load " + name + ". " + remedy, e);
        }
    }

    /**
     * Makes a call that may install signal handlers, and puts back those that it replaced: the JVM takes SIGSEGV for
     * every compiled null check. Other threads are exposed meanwhile, so also tell the library to install none if it
     * can be told.
     */
    public static synchronized <T> T keepingSignals(Supplier<T> call) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment before = arena.allocate((long) ACTION_BYTES * SIGNALS.length, Long.BYTES);
            MemorySegment after = arena.allocate(ACTION_BYTES, Long.BYTES);
            for (int i = 0; i < SIGNALS.length; i++) {
                SIGACTION.call(SIGNALS[i], 0, before.address() + (long) i * ACTION_BYTES);
            }
            try {
                return call.get();
            } finally {
                for (int i = 0; i < SIGNALS.length; i++) {
                    MemorySegment saved = before.asSlice((long) i * ACTION_BYTES);
                    SIGACTION.call(SIGNALS[i], 0, after.address());
                    if (after.get(JAVA_LONG, 0) != saved.get(JAVA_LONG, 0)) {
                        SIGACTION.call(SIGNALS[i], saved.address(), 0);
                    }
                }
            }
        }
    }

    /** Copies bytes that a library owns. */
    public static byte[] copy(long address, long length) {
        return Unchecked.MEMORY.asSlice(address, length).toArray(JAVA_BYTE);
    }

    /** Copies a C string, which is empty for a null pointer. */
    public static String text(long address) {
        return address == 0 ? "" : Unchecked.MEMORY.getString(address);
    }

    /** The name or path that it was loaded by. */
    public String name() {
        return name;
    }

    /** An exported function. */
    public NativeFunction function(String symbol) {
        return new NativeFunction(symbols.find(symbol)
                .orElseThrow(() -> new ComponentException(name + " has no " + symbol + ". " + remedy)));
    }
}
