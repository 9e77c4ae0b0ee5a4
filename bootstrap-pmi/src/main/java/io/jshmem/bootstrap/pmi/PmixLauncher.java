package io.jshmem.bootstrap.pmi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.jshmem.os.LibcFunction;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.SetupException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Function;

/** The launcher as libpmix shows it. */
final class PmixLauncher implements Launcher {
    private static final LibcFunction FREE = LibcFunction.returningLong("free");

    private final PmixLibrary library;
    private final MemorySegment self = Arena.global().allocate(PmixAbi.PROC);
    private final StampedLock inUse = new StampedLock();
    private final int size;
    private volatile boolean uncommitted;

    PmixLauncher(PmixLibrary library, Events events) {
        this.library = library;
        int status = library.call("PMIx_Init", self.address(), 0, 0);
        if (status != PmixAbi.SUCCESS) {
            throw new SetupException("PMIX_RANK is set, but " + library.version() + " cannot reach the launcher: "
                    + library.describe(status) + ". Set bootstrap.pmix.library to the libpmix.so that the launcher"
                    + " uses; in a container, share the launcher's temporary directory and network."
                    + " For a job of one PE, set bootstrap = singleton.");
        }
        size = count(PmixAbi.JOB_SIZE)
                .orElseThrow(() -> new SetupException("The launcher does not tell the job's size through PMIx."));
        PmixEvents.subscribe(library, events);
    }

    @Override
    public int rank() {
        return self.get(JAVA_INT, PmixAbi.PROC_RANK);
    }

    @Override
    public int size() {
        return size;
    }

    /** A spare byte follows each value, so that none is empty and without an address. */
    @Override
    public void put(String key, byte[] bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment padded = arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(bytes, bytes.length + 1));
            MemorySegment value = arena.allocate(PmixAbi.VALUE);
            value.set(JAVA_SHORT, PmixAbi.VALUE_TYPE, PmixAbi.BYTE_OBJECT);
            value.set(JAVA_LONG, PmixAbi.VALUE_DATA, padded.address());
            value.set(JAVA_LONG, PmixAbi.VALUE_SIZE, padded.byteSize());
            require("PMIx_Put", PmixAbi.GLOBAL, arena.allocateFrom(key).address(), value.address());
        }
        uncommitted = true;
    }

    @Override
    public void fence() {
        if (uncommitted) {
            uncommitted = false;
            require("PMIx_Commit");
        }
        try (Arena arena = Arena.ofConfined()) {
            // The nodes' daemons collect; a PE still fetches only the values that it looks up.
            MemorySegment collect = arena.allocate(PmixAbi.INFO);
            fill(collect, PmixAbi.COLLECT_DATA, PmixAbi.BOOL, 1);
            require("PMIx_Fence", proc(arena, PmixAbi.RANK_WILDCARD).address(), 1, collect.address(), 1);
        }
    }

    @Override
    public Optional<byte[]> get(int pe, String key) {
        long stamp = inUse.readLock();
        try {
            return fetch(pe, key, PmixLauncher::takeBytes);
        } finally {
            inUse.unlockRead(stamp);
        }
    }

    @Override
    public boolean showsValuesEarly() {
        return true;
    }

    /** Only to this node: an event of any wider range deadlocks the mpirun of Open MPI 4.1.4 on PMIx 4.2.2. */
    @Override
    public boolean announce(String news) {
        // Older libraries go on reading the event after the call. A process announces only as it ends.
        Arena arena = Arena.global();
        MemorySegment infos = arena.allocate(PmixAbi.INFO, 2);
        long text = arena.allocateFrom(news).address();
        fill(infos, PmixAbi.EVENT_TEXT_MESSAGE, PmixAbi.STRING, text);
        // Slurm's default handler kills the step on any event.
        fill(infos.asSlice(PmixAbi.INFO.byteSize()), PmixAbi.EVENT_NON_DEFAULT, PmixAbi.BOOL, 1);
        require("PMIx_Notify_event", PmixEvents.NEWS, self.address(), PmixAbi.RANGE_LOCAL, infos.address(), 2);
        return count(PmixAbi.LOCAL_SIZE).orElse(1) == size;
    }

    @Override
    public void abort(int status) {
        try (Arena arena = Arena.ofConfined()) {
            require(
                    "PMIx_Abort",
                    status,
                    arena.allocateFrom("jshmem ends the job").address());
        }
    }

    @Override
    public boolean failsDeserters() {
        return true;
    }

    @Override
    public void leave() {
        // For good: at a globalExit other threads still run, and must not look into what this frees.
        var _ = inUse.writeLock();
        require("PMIx_Finalize");
    }

    private Optional<Integer> count(String key) {
        return fetch(PmixAbi.RANK_WILDCARD, key, value -> value.get(JAVA_INT, PmixAbi.VALUE_DATA));
    }

    private <T> Optional<T> fetch(int rank, String key, Function<MemorySegment, T> take) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            long name = arena.allocateFrom(key).address();
            int status = library.call("PMIx_Get", proc(arena, rank).address(), name, 0, 0, result.address());
            if (status == PmixAbi.ERR_NOT_FOUND || status == PmixAbi.ERR_TIMEOUT) {
                return Optional.empty();
            }
            check("PMIx_Get", status);
            long value = result.get(JAVA_LONG, 0);
            T taken = take.apply(MemorySegment.ofAddress(value).reinterpret(PmixAbi.VALUE.byteSize()));
            FREE.call(value);
            return Optional.of(taken);
        }
    }

    private static byte[] takeBytes(MemorySegment value) {
        long address = value.get(JAVA_LONG, PmixAbi.VALUE_DATA);
        byte[] bytes = MemorySegment.ofAddress(address)
                .reinterpret(value.get(JAVA_LONG, PmixAbi.VALUE_SIZE) - 1)
                .toArray(JAVA_BYTE);
        FREE.call(address);
        return bytes;
    }

    private MemorySegment proc(Arena arena, int rank) {
        MemorySegment proc = arena.allocate(PmixAbi.PROC);
        MemorySegment.copy(self, JAVA_BYTE, 0, proc, JAVA_BYTE, 0, self.byteSize());
        proc.set(JAVA_INT, PmixAbi.PROC_RANK, rank);
        return proc;
    }

    private static void fill(MemorySegment info, String key, short type, long data) {
        info.setString(0, key);
        info.set(JAVA_SHORT, PmixAbi.INFO_VALUE + PmixAbi.VALUE_TYPE, type);
        info.set(JAVA_LONG, PmixAbi.INFO_VALUE + PmixAbi.VALUE_DATA, data);
    }

    private void require(String function, long... arguments) {
        check(function, library.call(function, arguments));
    }

    private void check(String function, int status) {
        if (!isGood(status)) {
            throw new ComponentException(function + " failed with " + library.describe(status)
                    + ". Another PE or the launcher may have died: see the launcher's messages.");
        }
    }

    private static boolean isGood(int status) {
        return status == PmixAbi.SUCCESS || status == PmixAbi.OPERATION_SUCCEEDED;
    }
}
