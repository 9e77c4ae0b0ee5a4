package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.os.NativeEnvironment;
import io.jshmem.os.NativeFunction;
import io.jshmem.os.Unchecked;
import io.jshmem.spi.ComponentException;
import io.jshmem.spml.common.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The library, started. It is never finalised, since it could not be started again for a later job. */
final class Psm2 {
    private static @Nullable Psm2 started;

    private final NativeLibrary library;
    private final String version;

    private Psm2(String name) {
        // One thread at a time runs our handlers, so the library must not bring a thread of its own.
        NativeEnvironment.force("PSM2_RCVTHREAD", "0");
        // On the CMA path a sender that dies, or Yama, makes the receiver abort.
        NativeEnvironment.setDefault("PSM2_KASSIST_MODE", "none");
        // With it the library would take the signals that the JVM lives on.
        NativeEnvironment.unset("HFI_BACKTRACE");
        library =
                new NativeLibrary(name, "Install PSM2 11.2 or later (the package libpsm2-2), or set spml.psm.library");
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
        return Unchecked.MEMORY.get(JAVA_LONG_UNALIGNED, array + (long) index * Long.BYTES);
    }

    static void setWord(long array, int index, long value) {
        Unchecked.MEMORY.set(JAVA_LONG_UNALIGNED, array + (long) index * Long.BYTES, value);
    }

    String version() {
        return version;
    }

    NativeFunction function(String name) {
        return library.function(name);
    }

    /** Calls a function that is seldom needed, and throws unless it succeeds. */
    void run(String name, long... arguments) {
        check(name, (int) function(name).apply(arguments));
    }

    void check(String name, int error) {
        if (error != Abi.OK) {
            throw new ComponentException(name + " failed: " + describe(error));
        }
    }

    String describe(int error) {
        return NativeLibrary.text(function("psm2_error_get_string").call(error)) + " (PSM2 error " + error + ")";
    }
}
