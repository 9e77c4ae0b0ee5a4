package io.jshmem.it.launch;

import io.jshmem.Cmp;
import io.jshmem.GlobalLock;
import io.jshmem.PeerFailedException;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** The programs that these tests run. The first argument names one. */
final class Scenes {
    static final String MAIN = Scenes.class.getName();
    static final String CUE = "cue";

    private static final long LONGEST_NANOS = 150_000_000_000L;

    private Scenes() {}

    /** The test classes alone: a PE gets jshmem from its launcher. */
    static String classes() {
        try {
            return Path.of(Scenes.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new AssertionError(e);
        }
    }

    /** Says who this process is, and returns its PE, before it joins. */
    static int introduce() {
        int pe = Integer.getInteger("jshmem.pe");
        IO.println("PE " + pe + " is process " + ProcessHandle.current().pid());
        return pe;
    }

    static void main(String[] args) throws InterruptedException {
        int pe = introduce();
        switch (args[0]) {
            case "all-throw" ->
                Shmem.run(_ -> {
                    throw new IllegalStateException("everybody's mistake");
                });
            case "bad-setting" -> Shmem.builder().set("memheap.size", "plenty").run(_ -> {});
            case "grace" -> grace();
            case "global-exit" -> globalExit(Integer.parseInt(args[1]));
            case "hang" -> hang();
            case "late" -> {
                if (pe == 1) {
                    Thread.sleep(Long.parseLong(args[1]));
                }
                Shmem.run(Scenes::count);
            }
            case "pause" ->
                Shmem.run(shmem -> {
                    IO.println("PE " + pe + " is ready");
                    if (pe == 0) {
                        awaitCue();
                    }
                    count(shmem);
                });
            case "twice" -> {
                Shmem.run(Scenes::count);
                Thread.currentThread().interrupt();
                Shmem.run(Scenes::count);
                IO.println("interrupted: " + Thread.interrupted());
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    static void awaitCue() {
        long end = System.nanoTime() + LONGEST_NANOS;
        while (!Files.exists(Path.of(CUE)) && System.nanoTime() < end) {
            LockSupport.parkNanos(5_000_000);
        }
    }

    private static void count(Shmem shmem) {
        SymmetricLongs counter = shmem.allocateLongs(1);
        for (int i = 0; i < 1000; i++) {
            counter.on(0).add(0, 1);
        }
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            IO.println("count = " + counter.get(0));
        }
    }

    /** PE 0 needs longer than the default grace period to save its work, and PE 2 never notices the failure. */
    private static void grace() {
        Shmem.run(shmem -> {
            shmem.barrierAll();
            switch (shmem.myPe()) {
                case 0 -> saveOnFailure(shmem);
                case 1 -> System.exit(5);
                default -> awaitCue();
            }
        });
    }

    private static void saveOnFailure(Shmem shmem) throws IOException, InterruptedException {
        try {
            shmem.barrierAll();
        } catch (PeerFailedException e) {
            Thread.sleep(1000);
            Files.writeString(Path.of("checkpoint"), "PE " + e.pe() + " failed");
            throw e;
        }
    }

    private static void globalExit(int status) {
        Shmem.run(shmem -> {
            // Unlike print, this stays in System.out's buffer.
            System.out.write('a' + shmem.myPe());
            SymmetricLongs flags = shmem.allocateLongs(2);
            flags.on(0).add(0, 1);
            switch (shmem.myPe()) {
                case 0 -> {
                    flags.waitUntil(0, Cmp.EQ, shmem.nPes());
                    shmem.globalExit(status);
                }
                case 1 -> flags.waitUntil(1, Cmp.EQ, 1);
                default -> awaitCue();
            }
        });
    }

    /** PE 0 holds the lock and waits for a flag, PE 1 wants the lock, and the rest are in a barrier. */
    private static void hang() {
        Shmem.run(shmem -> {
            SymmetricLongs flags = shmem.allocateLongs(8);
            GlobalLock lock = shmem.newLock();
            if (shmem.myPe() == 0) {
                lock.lock();
                flags.set(5, 41);
            }
            shmem.barrierAll();
            switch (shmem.myPe()) {
                case 0 -> flags.waitUntil(5, Cmp.GE, 42);
                case 1 -> lock.lock();
                default -> shmem.barrierAll();
            }
        });
    }
}
