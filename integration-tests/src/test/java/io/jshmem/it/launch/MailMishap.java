package io.jshmem.it.launch;

import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import io.jshmem.Team;
import io.jshmem.data.DistributedMap;
import io.jshmem.data.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Programs for two PEs with a small Java heap, in which mail or a collective meets a failure. */
final class MailMishap {
    private static volatile Object[] ballast;

    private MailMishap() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            switch (args[0]) {
                case "dead-owner" -> deadOwner(shmem);
                case "values-oom" -> valuesWithoutRoom(shmem);
                case "map-too-big" -> mapTooBig(shmem);
                case "mail-oom" -> mailForAFullHeap(shmem);
                case "first-cause" -> firstCause(shmem, null);
                case "first-cause-in-a-file" -> firstCause(shmem, Path.of(args[1], "never-written.txt"));
                case "spill" -> spillAndDie(shmem, Path.of(args[1]));
                case "both-heaps" -> fillBothHeaps(shmem, Path.of(args[1]));
                default -> throw new IllegalArgumentException(args[0]);
            }
            shmem.barrierAll();
            IO.println("ok");
        });
    }

    private static void deadOwner(Shmem shmem) throws InterruptedException {
        Team lane = shmem.world().split(0, 0).orElseThrow();
        Thread.ofPlatform().name("lane-" + shmem.myPe()).start(() -> {
            Mailbox<Character> crumbs = lane.newMailbox(Character.class);
            if (shmem.myPe() == 1) {
                throw new ArithmeticException("a bug in a worker");
            }
            crumbs.destroy();
        });
        // It makes no call of ours that could notice.
        Thread.sleep(60_000);
    }

    /** PE 0 has no room for what PE 1 brings to each collective. Both must throw, and the next call be right. */
    private static void valuesWithoutRoom(Shmem shmem) {
        Team world = shmem.world();
        int me = shmem.myPe();
        long[] mine = new long[me == 0 ? 1 : 3 << 19];
        var values = world.values(long[].class);
        if (me == 0) {
            fillHeap(8);
        }
        List<Supplier<?>> calls = List.of(
                () -> values.allToAll(List.of(mine, new long[1])),
                () -> values.broadcast(mine, 1),
                () -> values.gather(mine, 0),
                () -> values.allGather(mine),
                () -> values.scatter(List.of(mine, new long[1]), 1),
                () -> values.allReduce(mine, (_, b) -> b),
                () -> values.exclusiveScan(new long[me == 0 ? 5 << 17 : 1], new long[0], (_, b) -> b),
                () -> world.together("allocating", () -> new long[3 << 19]));
        for (int call = 0; call < calls.size(); call++) {
            long threw = 0;
            try {
                var _ = calls.get(call).get();
            } catch (OutOfMemoryError | ShmemException _) {
                threw = 1;
            }
            String next = Arrays.deepToString(world.values(int[].class)
                    .allToAll(List.of(new int[] {10 + me}, new int[] {10 + me}))
                    .toArray());
            if (!next.equals("[[10], [11]]") || world.allReduce(Op.SUM, threw) != 2) {
                throw new AssertionError("call " + call + " did not fail on both, or the next gave " + next);
            }
        }
        ballast = null;
    }

    private static void mapTooBig(Shmem shmem) {
        var counts = DistributedMap.create(shmem.world(), Long.class, Long.class, Long::sum);
        for (long i = 0; i < 20_000_000; i++) {
            counts.put(2 * i + shmem.myPe(), 1L);
        }
        counts.drain();
    }

    /** The mail comes while PE 1 computes with no heap to spare. */
    private static void mailForAFullHeap(Shmem shmem) {
        Mailbox<Long> mail = shmem.world().newMailbox(Long.class);
        mail.onReceive((_, _) -> {});
        mail.send(1 - shmem.myPe(), 0L);
        mail.drain();
        pause(1);
        if (shmem.myPe() == 1) {
            fillHeap(0);
            pause(2500);
            ballast = null;
        } else {
            pause(1500);
            for (long i = 0; i < 200_000; i++) {
                mail.send(1, i);
            }
        }
        IO.println("handled " + mail.drain());
    }

    private static void firstCause(Shmem shmem, Path file) {
        try {
            if (file == null) {
                shmem.world().together("dividing", () -> 100 / (1 - shmem.myPe()));
            } else {
                TextFiles.write(shmem.world(), file, Stream.of(1).map(one -> "share " + 100 / (one - shmem.myPe())));
            }
        } finally {
            pause(shmem.myPe() == 1 ? 700 : 0);
        }
    }

    /** PE 0 lists the open files in the spill folder with their permissions, and is killed. */
    private static void spillAndDie(Shmem shmem, Path folder) throws IOException, InterruptedException {
        Mailbox<byte[]> mail = shmem.world().newMailbox(byte[].class);
        if (shmem.myPe() == 1) {
            mail.send(0, new byte[20 << 20]);
        }
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
                for (Path open : descriptors.toList()) {
                    if (Files.exists(open) && Files.readSymbolicLink(open).startsWith(folder)) {
                        IO.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(open)) + " "
                                + (Files.size(open) >> 20) + " MiB " + Files.readSymbolicLink(open));
                    }
                }
            }
            new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid())
                    .start()
                    .waitFor();
        }
    }

    /** The test has put a file in the place of /proc/meminfo, and this keeps it true for a machine of 400 MiB. */
    private static void fillBothHeaps(Shmem shmem, Path meminfo) throws IOException {
        shmem.allocateBytes(200 << 20);
        IO.println("half is symmetric");
        List<byte[]> kept = new ArrayList<>();
        for (long free = 200; free > -20; free -= 4) {
            kept.add(new byte[4 << 20]);
            String text =
                    String.format(Locale.ROOT, "MemTotal: 409600 kB\nMemAvailable: %7d kB\n", Math.max(0, free) << 10);
            Files.writeString(meminfo, text, StandardOpenOption.WRITE);
            pause(free < 24 ? 300 : 1);
        }
        IO.println("the kernel would have killed it, with " + kept.size());
    }

    private static void fillHeap(int spareMib) {
        for (int size = 1 << 14; size >= (spareMib > 0 ? 1 << 14 : 1); size /= 4) {
            try {
                for (int links = 0; links < 1 << 20; links++) {
                    Object[] link = new Object[size];
                    link[0] = ballast;
                    ballast = link;
                }
            } catch (OutOfMemoryError _) {
                for (int i = 0; i < 16 * spareMib; i++) {
                    ballast = (Object[]) ballast[0];
                }
            }
        }
    }

    private static void pause(long millis) {
        for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; ) {
            LockSupport.parkNanos(1_000_000);
        }
    }
}
