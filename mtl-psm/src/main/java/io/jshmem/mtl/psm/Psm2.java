package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.os.LibcFunction;
import io.jshmem.os.NativeEnvironment;
import io.jshmem.spi.ComponentException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The library, started. It is never finalised, since it could not be started again for a later job. */
final class Psm2 {
    /** All of memory, for reading what the library points at. */
    static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final int LONGEST_ERROR_TEXT = 512;

    /**
     * One shape serves every function, as in {@link io.jshmem.os.LibcFunction}. It cannot be critical: any call may run
     * handlers.
     */
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG));

    private static @Nullable Psm2 started;

    private final SymbolLookup symbols;
    private final String version;

    private Psm2(String library) {
        // One thread at a time runs our handlers, so the library must not bring a thread of its own.
        NativeEnvironment.force("PSM2_RCVTHREAD", "0");
        // On the CMA path a sender that dies, or Yama, makes the receiver abort.
        NativeEnvironment.setDefault("PSM2_KASSIST_MODE", "none");
        try (Arena arena = Arena.ofConfined()) {
            // With it the library would take the signals that the JVM lives on.
            LibcFunction.returningInt("unsetenv")
                    .call(arena.allocateFrom("HFI_BACKTRACE").address());
        }
        try {
            symbols = SymbolLookup.libraryLookup(library, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new ComponentException(
                    "cannot load " + library + "; install PSM2 (the package libpsm2-2), or set spml.psm.library", e);
        }
        // The default handler ends the process.
        run("psm2_error_register_handler", 0, Abi.ERRHANDLER_NO_HANDLER);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment major = arena.allocateFrom(JAVA_INT, Abi.VERSION_MAJOR);
            MemorySegment minor = arena.allocateFrom(JAVA_INT, Abi.VERSION_MINOR);
            run("psm2_init", major.address(), minor.address());
            version = major.get(JAVA_INT, 0) + "." + minor.get(JAVA_INT, 0);
        }
    }

    static synchronized Psm2 start(String library) {
        if (started == null) {
            started = new Psm2(library);
        }
        return started;
    }

    /** An element of a C array of 64-bit words. Through the constant segment it compiles to a bare load. */
    static long word(long array, int index) {
        return MEMORY.get(JAVA_LONG_UNALIGNED, array + (long) index * Long.BYTES);
    }

    static void setWord(long array, int index, long value) {
        MEMORY.set(JAVA_LONG_UNALIGNED, array + (long) index * Long.BYTES, value);
    }

    String version() {
        return version;
    }

    MemorySegment function(String name) {
        return symbols.find(name)
                .orElseThrow(() -> new ComponentException(
                        "the library has no " + name + "; set spml.psm.library to a libpsm2 of version 11.2 or later"));
    }

    /** Calls a function that is seldom needed, and throws unless it succeeds. */
    void run(String name, long... arguments) {
        check(name, (int) call(function(name), arguments));
    }

    void check(String name, int error) {
        if (error != Abi.OK) {
            throw new ComponentException(name + " failed: " + describe(error));
        }
    }

    String describe(int error) {
        long text = call(function("psm2_error_get_string"), error);
        return MEMORY.asSlice(text, LONGEST_ERROR_TEXT).getString(0) + " (PSM2 error " + error + ")";
    }

    static long call(MemorySegment function, long... arguments) {
        long[] a = Arrays.copyOf(arguments, 9);
        return call(function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
    }

    /** Pointers go as addresses, so the caller keeps their memory alive. */
    static long call(MemorySegment function, long a, long b, long c, long d, long e, long f, long g, long h, long i) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d, e, f, g, h, i);
        } catch (RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable failure) {
            throw new AssertionError("a downcall throws no checked exception", failure);
        }
    }
}
