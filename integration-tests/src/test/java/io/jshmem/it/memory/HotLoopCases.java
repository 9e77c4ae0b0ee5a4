package io.jshmem.it.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.Access;
import io.jshmem.Op;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.Stride;
import io.jshmem.SymmetricLongs;
import io.jshmem.Window;
import io.jshmem.it.support.Compiled;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A thread loops on memory that another one ends. It gets IllegalStateException, and never reaches what comes next. */
public final class HotLoopCases {
    /** Large enough for its place to be given out again at once. */
    private static final int LENGTH = 1 << 20;

    /** The loops end by themselves, after minutes. */
    private static final long TURNS = 200_000_000_000L;

    private HotLoopCases() {}

    static void remotePutsAndFree(Shmem shmem) throws Exception {
        SymmetricLongs old = shmem.allocateLongs(LENGTH);
        RemoteLongs view = old.on(next(shmem));
        var writer = compiled("remotePutsAndFree", () -> {
            for (long i = 0; i < TURNS; i++) {
                view.put(i & 1023, 42);
            }
        });
        old.free();
        assertUntouched(shmem, shmem.allocateLongs(LENGTH), writer);
    }

    static void localStoresAndResize(Shmem shmem) throws Exception {
        SymmetricLongs old = shmem.allocateLongs(LENGTH);
        var writer = compiled("localStoresAndResize", () -> {
            for (long i = 0; i < TURNS; i++) {
                old.set(1 + (i & 1023), 42);
            }
        });
        SymmetricLongs resized = old.resize(1);
        assertUntouched(shmem, shmem.allocateLongs(LENGTH), writer);
        resized.free();
    }

    static void aSmallArrayWhosePlaceIsGivenOutMuchLater(Shmem shmem) throws Exception {
        SymmetricLongs old = shmem.allocateLongs(8);
        var writer = compiled("aSmallArrayWhosePlaceIsGivenOutMuchLater", () -> {
            for (long i = 0; i < TURNS; i++) {
                old.set(i & 7, 42);
            }
        });
        old.free();
        for (int i = 0; i < 2100; i++) {
            SymmetricLongs fresh = shmem.allocateLongs(8);
            assertArrayEquals(new long[8], fresh.toArray());
            fresh.free();
        }
        assertRefused(writer);
    }

    static void localStoresToAWindow(Shmem shmem) throws Exception {
        MemorySegment memory = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, 1024);
        Window window = shmem.expose(Access.READ_WRITE, memory);
        SymmetricLongs longs = window.longs();
        var writer = compiled("localStoresToAWindow", () -> {
            for (long i = 0; i < TURNS; i++) {
                longs.set(i & 1023, 42);
            }
        });
        window.free();
        memory.fill((byte) 0);
        assertRefused(writer);
        assertArrayEquals(new long[1024], memory.toArray(ValueLayout.JAVA_LONG));
    }

    static void longCallsThatAreUnderWay(Shmem shmem) throws Exception {
        long[] values = LongStream.generate(() -> 42).limit(LENGTH).toArray();
        List<Consumer<SymmetricLongs>> calls = List.of(
                array -> array.fill(42),
                array -> array.on(next(shmem)).put(0, values),
                array -> array.on(next(shmem)).accumulate(Op.SUM, 0, values),
                array -> array.on(next(shmem)).putStrided(0, values, new Stride(64, 64, 32, LENGTH / 64)));
        for (Consumer<SymmetricLongs> call : calls) {
            SymmetricLongs old = shmem.allocateLongs(LENGTH);
            var writer = hot(20, () -> LongStream.range(0, TURNS).forEach(_ -> call.accept(old)));
            old.free();
            assertUntouched(shmem, shmem.allocateLongs(LENGTH), writer);
        }
    }

    static void accessesToANeighboursWindow(Shmem shmem) throws Exception {
        long[] buffer = new long[1 << 15];
        for (int round = 0; round < 40; round++) {
            Window window =
                    shmem.expose(Access.READ_WRITE, Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, buffer.length));
            RemoteLongs view = window.longs().on(next(shmem));
            Runnable call = round % 2 == 0 ? () -> view.fetchAdd(0, 1) : () -> view.get(0, buffer);
            var user = hot(2, () -> LongStream.range(0, TURNS).forEach(_ -> call.run()));
            window.free();
            assertRefused(user);
        }
    }

    /** Starts a loop, which is a lambda of the method {@code name}, and returns when it runs as C2 has compiled it. */
    private static CompletableFuture<Void> compiled(String name, Runnable loop) throws Exception {
        CompletableFuture<Void> running = hot(0, loop);
        Compiled.await(HotLoopCases.class.getName() + ".lambda$" + name + "$");
        Thread.sleep(20);
        return running;
    }

    static CompletableFuture<Void> hot(long millis, Runnable loop) throws InterruptedException {
        var running = CompletableFuture.runAsync(
                loop, task -> Thread.ofPlatform().daemon().start(task));
        Thread.sleep(millis);
        return running;
    }

    static void assertRefused(CompletableFuture<Void> loop) {
        var ended = assertThrows(ExecutionException.class, () -> loop.get(30, TimeUnit.SECONDS));
        assertInstanceOf(IllegalStateException.class, ended.getCause());
    }

    private static void assertUntouched(Shmem shmem, SymmetricLongs fresh, CompletableFuture<Void> writer) {
        assertRefused(writer);
        shmem.barrierAll();
        assertArrayEquals(new long[LENGTH], fresh.toArray());
        fresh.free();
    }

    private static int next(Shmem shmem) {
        return (shmem.myPe() + 1) % shmem.nPes();
    }
}
