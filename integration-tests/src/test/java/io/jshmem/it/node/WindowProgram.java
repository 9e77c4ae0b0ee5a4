package io.jshmem.it.node;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.Access;
import io.jshmem.Cmp;
import io.jshmem.PeerFailedException;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/** Programs for tests that look at a job's output and status. The argument chooses one. */
public final class WindowProgram {
    private static final int PR_SET_DUMPABLE = 4;

    private WindowProgram() {}

    public static void main(String[] args) throws Throwable {
        if (args[0].equals("not-dumpable")) {
            forbidTracing();
        }
        Shmem.run(
                args[0].equals("owner-dies")
                        ? WindowProgram::ownerDies
                        : CarrierCases::copiesRaiseTheirCarriersCounterAndNoOther);
    }

    /** As a {@code java} with file capabilities is: neighbours may neither open its descriptors nor use CMA on it. */
    private static void forbidTracing() throws Throwable {
        Linker linker = Linker.nativeLinker();
        var _ = (int) linker.downcallHandle(
                        linker.defaultLookup().findOrThrow("prctl"),
                        FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG),
                        Linker.Option.firstVariadicArg(1))
                .invokeExact(PR_SET_DUMPABLE, 0L);
    }

    private static void ownerDies(Shmem shmem) {
        var counter = shmem.expose(Access.READ_WRITE, Arena.ofAuto().allocate(JAVA_LONG))
                .longs();
        if (shmem.myPe() == 1) {
            counter.waitUntil(0, Cmp.GT, 100);
            Runtime.getRuntime().halt(9);
        }
        RemoteLongs owner = counter.on(1);
        try {
            for (int i = 0; i < 1_000_000_000; i++) {
                owner.fetchAdd(0, 1);
            }
        } catch (PeerFailedException e) {
            IO.println("lost PE " + e.pe());
            throw e;
        }
    }
}
