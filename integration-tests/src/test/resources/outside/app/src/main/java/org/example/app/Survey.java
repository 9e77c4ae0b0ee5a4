package org.example.app;

import io.jshmem.Access;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.Window;
import java.lang.foreign.Arena;

/** Says which components carry a job of as many threads as its argument, or else the launcher's job. */
public final class Survey {
    private Survey() {}

    private static long fromLastWindow(Shmem shmem) {
        Window window = shmem.expose(Access.READ_WRITE, Arena.global().allocate(1 << 16, 8));
        window.longs().fill(shmem.myPe());
        shmem.barrierAll();
        long[] copy = new long[1 << 13];
        window.longs().on(shmem.nPes() - 1).get(0, copy);
        window.free();
        return copy[copy.length - 1];
    }

    /** Tells allocators apart. */
    private static long spacing(Shmem shmem) {
        long first = shmem.allocateBytes(5000).segment().address();
        return shmem.allocateBytes(5000).segment().address() - first;
    }

    public static void main(String[] args) {
        Program program = shmem -> {
            String line = "sum %d, window %d, over %s, %d bytes apart"
                    .formatted(
                            Sum.total(shmem),
                            fromLastWindow(shmem),
                            shmem.transportTo(shmem.nPes() - 1),
                            spacing(shmem));
            if (shmem.myPe() == 0) {
                IO.println(line);
            }
        };
        if (args.length > 0) {
            Shmem.runThreads(Integer.parseInt(args[0]), program);
        } else {
            Shmem.run(program);
        }
    }
}
