package io.jshmem.testing;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Has the kernel hand ioctl calls on chosen plain files to this JVM, which answers in a driver's place. */
final class IoctlTrap {
    private static final long NOTIF_RECV = 0xc0502100L;
    private static final long NOTIF_SEND = 0xc0182101L;
    private static final long LET_THROUGH = 1L << 32;
    private static final int EIO = 5;

    static final Map<Path, Driver> DRIVERS = new ConcurrentHashMap<>();

    /** Answers with 0, or minus errno. */
    interface Driver {
        int ioctl(int thread, int fd, long request, long argument) throws IOException;
    }

    private IoctlTrap() {}

    /** Traps the requests of one type, such as 'K', from this thread or all, and from whatever they start. */
    static void install(char type, boolean allThreads) {
        // Started first, so that the filter dies with its last user and the listener's wait ends.
        CompletableFuture<Long> listener = new CompletableFuture<>();
        Thread.ofPlatform().daemon().name("ioctl-trap").start(() -> serve(listener.join()));
        long fd = -1;
        try {
            fd = Seccomp.install(
                    Seccomp.NEW_LISTENER | (allThreads ? Seccomp.ALL_THREADS : 0),
                    Seccomp.load(Seccomp.NUMBER_FIELD),
                    Seccomp.ifEqual(Seccomp.IOCTL, 0, 4),
                    Seccomp.load(Seccomp.SECOND_ARGUMENT_FIELD),
                    Seccomp.mask(0xff00),
                    Seccomp.ifEqual(type << 8, 0, 1),
                    Seccomp.decide(Seccomp.NOTIFY),
                    Seccomp.decide(Seccomp.ALLOW));
        } finally {
            listener.complete(fd);
        }
    }

    private static void serve(long listener) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment call = arena.allocate(80, 8);
            MemorySegment reply = arena.allocate(JAVA_LONG, 3);
            // A receive fails once if its caller is killed, and for good when no process has the filter any more.
            for (int failures = 0; failures < 1000; ) {
                call.fill((byte) 0);
                if (Seccomp.syscall(Seccomp.IOCTL, listener, NOTIF_RECV, call.address()) < 0) {
                    failures++;
                    continue;
                }
                failures = 0;
                reply.set(JAVA_LONG, 0, call.get(JAVA_LONG, 0));
                reply.set(JAVA_LONG, 16, answer(call));
                Seccomp.syscall(Seccomp.IOCTL, listener, NOTIF_SEND, reply.address());
            }
        }
    }

    /** From a {@code struct seccomp_notif} to the error and flags of a {@code struct seccomp_notif_resp}. */
    private static long answer(MemorySegment call) {
        int thread = call.get(JAVA_INT, 8);
        int fd = call.get(JAVA_INT, 32);
        try {
            Driver driver = DRIVERS.get(Files.readSymbolicLink(Path.of("/proc/" + thread + "/fd/" + fd)));
            if (driver == null) {
                return LET_THROUGH;
            }
            return Integer.toUnsignedLong(driver.ioctl(thread, fd, call.get(JAVA_LONG, 40), call.get(JAVA_LONG, 48)));
        } catch (IOException | RuntimeException _) {
            return Integer.toUnsignedLong(-EIO);
        }
    }
}
