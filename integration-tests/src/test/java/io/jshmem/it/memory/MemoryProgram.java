package io.jshmem.it.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.Access;
import io.jshmem.Op;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.SymmetricBytes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** Programs for tests that look at a job's output. The argument chooses one. */
public final class MemoryProgram {
    private MemoryProgram() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "shutdown" -> raceWithShutdown();
            case "allocate" ->
                Shmem.run(shmem -> List.of(args)
                        .subList(1, args.length)
                        .forEach(mib -> shmem.allocateBytes(Long.parseLong(mib) << 20)));
            case "shrink" -> Shmem.run(MemoryProgram::shrink);
            case "expose" -> Shmem.run(MemoryProgram::exposeTwice);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void raceWithShutdown() throws InterruptedException {
        Shmem shmem = Shmem.init();
        long[] buffer = new long[1 << 15];
        RemoteLongs view = shmem.expose(
                        Access.READ_WRITE, Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, buffer.length))
                .longs()
                .on((shmem.myPe() + 1) % shmem.nPes());
        List<CompletableFuture<Void>> users = new ArrayList<>();
        for (Runnable call : List.<Runnable>of(
                () -> view.fetchAdd(0, 1), () -> view.get(0, buffer), () -> view.accumulate(Op.SUM, 0, buffer))) {
            users.add(HotLoopCases.hot(
                    50, () -> LongStream.range(0, 1_000_000_000).forEach(_ -> call.run())));
        }
        shmem.shutdown();
        users.forEach(HotLoopCases::assertRefused);
    }

    private static void shrink(Shmem shmem) {
        SymmetricBytes old = shmem.allocateBytes(20 << 20);
        old.set(5, (byte) 7);
        SymmetricBytes shorter = old.resize(19 << 20);
        assertEquals(19 << 20, shorter.length());
        assertEquals(7, shorter.on(0).get(5));
        assertThrows(IllegalStateException.class, () -> old.get(5));
        shorter.free();
    }

    private static void exposeTwice(Shmem shmem) {
        for (int i = 0; i < 2; i++) {
            MemorySegment memory = Arena.ofAuto().allocate(4096).fill((byte) 7);
            assertEquals(
                    7,
                    shmem.expose(Access.READ_ONLY, memory)
                            .bytes()
                            .on(1 - shmem.myPe())
                            .get(5));
        }
    }
}
