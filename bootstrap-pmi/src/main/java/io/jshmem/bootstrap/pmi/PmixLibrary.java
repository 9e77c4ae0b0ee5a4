package io.jshmem.bootstrap.pmi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls into libpmix. Its functions take only integers and pointers, so they share one downcall shape, for the reason
 * that {@link io.jshmem.os.LibcFunction} gives.
 */
final class PmixLibrary {
    private static final int MOST_ARGUMENTS = 7;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final SymbolLookup symbols;

    /** Throws IllegalArgumentException unless {@code name} is a PMIx library. It is never unloaded. */
    PmixLibrary(String name) {
        symbols = SymbolLookup.libraryLookup(name, Arena.global());
        if (symbols.find("PMIx_Init").isEmpty()) {
            throw new IllegalArgumentException(name + " has no PMIx_Init");
        }
    }

    /** Calls a function that returns a {@code pmix_status_t}. */
    int call(String function, long... arguments) {
        return (int) callAt(symbols.findOrThrow(function), arguments);
    }

    String version() {
        return string(callAt(symbols.findOrThrow("PMIx_Get_version")));
    }

    String describe(int status) {
        return string(callAt(symbols.findOrThrow("PMIx_Error_string"), status)) + " (" + status + ")";
    }

    static String string(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
    }

    static long callAt(MemorySegment function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        try {
            return (long) CALL.invokeExact(function, all[0], all[1], all[2], all[3], all[4], all[5], all[6]);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }
}
