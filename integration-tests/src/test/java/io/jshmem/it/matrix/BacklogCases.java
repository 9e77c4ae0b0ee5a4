package io.jshmem.it.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Cmp;
import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Service;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import io.jshmem.data.DistributedMap;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** Programs in which a PE waits while it is sent far more than its backlog holds. The job must set that to {@link #BACKLOG}. */
public final class BacklogCases {
    /** A few parcels. */
    public static final String BACKLOG = "100K";

    private static final long SEED = Long.getLong("matrix.seed", 1);

    record Visit(long vertex, long hopsLeft) {}

    record Numbered(long number, int copies) {}

    private BacklogCases() {}

    static void receiversMultiplyMail(Shmem shmem) {
        int pes = shmem.nPes();
        Mailbox<Visit> visits = shmem.world().newMailbox(Visit.class);
        long[] arrived = {0};
        visits.onReceive((_, visit) -> {
            arrived[0] += 1 - visit.hopsLeft();
            for (int v = 0; v < 500L * pes * visit.hopsLeft(); v++) {
                visits.send(v % pes, new Visit(v, 0));
            }
        });
        int first = 1500 / pes;
        for (int v = 0; v < first; v++) {
            visits.send(v % pes, new Visit(v, 1));
        }
        visits.destroy();
        assertEquals(500L * pes * first, arrived[0]);
        assertSpilled(shmem);
    }

    static void answersPileUpWhileQuestionsAreDrained(Shmem shmem) {
        Mailbox<Integer> asks = shmem.world().newMailbox(Integer.class);
        Mailbox<Visit> answers = shmem.world().newMailbox(Visit.class);
        long[] sum = {0};
        asks.onReceive((from, ask) -> answers.send(from, new Visit(2L * ask, 0)));
        answers.onReceive((_, answer) -> sum[0] += answer.vertex());
        for (int i = 0; i < 400_000; i++) {
            asks.send(i % shmem.nPes(), i);
        }
        asks.destroy();
        answers.destroy();
        assertEquals(400_000L * 399_999, sum[0]);
    }

    static void onePeFillsAMapWhileTheOthersWait(Shmem shmem) {
        var counts = DistributedMap.create(shmem.world(), Long.class, Long.class, Long::sum);
        long mine = shmem.myPe() == 0 ? 500_000 : 0;
        for (long key = 0; key < mine; key++) {
            counts.put(key, 1L);
        }
        assertEquals(shmem.world().allReduce(Op.SUM, mine), counts.size());
        counts.destroy();
    }

    static void allSendALongArrayBeforeAnyReceives(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        Mailbox<String> notes = shmem.world().newMailbox(String.class);
        Mailbox<long[]> rows = shmem.world().newMailbox(long[].class);
        notes.send(ring.next(), "for later");
        notes.drain();
        rows.send(ring.next(), new SplittableRandom(ring.me()).longs(1 << 20).toArray());
        long[] row = rows.receive(ring.previous());
        assertTrue(Arrays.equals(
                new SplittableRandom(ring.previous()).longs(1 << 20).toArray(), row));
        assertEquals("for later", notes.receive(ring.previous()));
        notes.destroy();
        rows.destroy();
    }

    /** The second loop's test succeeds each time. */
    @MinPes(2)
    static void aLoopOfTestsLetsMailLeave(Shmem shmem) {
        Mailbox<String> requests = shmem.world().newMailbox(String.class);
        SymmetricLongs flag = shmem.allocateLongs(1);
        for (int step = 1; step <= 3; step++) {
            if (shmem.myPe() == 0) {
                requests.send(1, "work");
                long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
                while (step == 1
                        ? !flag.test(0, Cmp.EQ, 1)
                        : step == 2 ? flag.test(0, Cmp.EQ, 1) : !flag.testAll(Cmp.EQ, 3)) {
                    assertTrue(System.nanoTime() < deadline, "no answer in step " + step);
                }
            } else if (shmem.myPe() == 1) {
                requests.receive(0);
                flag.on(0).atomicSet(0, step);
            }
        }
        requests.destroy();
        flag.free();
    }

    /** All PEs draw the same steps, and each draws its own part in them. Every message carries its number on its way. */
    static void randomProgramsEndWithEveryMessageOnceAndInOrder(Shmem shmem) {
        for (int program = 0; program < Integer.getInteger("matrix.programs", 3); program++) {
            new Program(shmem, SEED * 1000 + program).run();
        }
        assertSpilled(shmem);
    }

    private static void assertSpilled(Shmem shmem) {
        assertThat(shmem.world().allReduce(Op.SUM, shmem.counters().get("runtime.mail.spilled-bytes")))
                .isPositive();
    }

    private static final class Program {
        private final Team world;
        private final int pes;
        private final long seed;
        private final SplittableRandom steps;
        private final SplittableRandom own;
        private final Mailbox<Numbered> seeds;
        private final Mailbox<Numbered> leaves;
        private final Mailbox<long[]> rows;
        private final Service<long[], long[]> echo;
        private final DistributedMap<Long, Long> map;

        /** By kind of message, and by member. */
        private final long[][] sent;

        private final long[][] received;
        private long puts;
        private long openCalls;

        Program(Shmem shmem, long seed) {
            this.seed = seed;
            world = shmem.world();
            pes = shmem.nPes();
            steps = new SplittableRandom(seed);
            own = new SplittableRandom(seed * 31 + shmem.myPe() + 1);
            sent = new long[4][pes];
            received = new long[4][pes];
            seeds = world.newMailbox(Numbered.class);
            leaves = world.newMailbox(Numbered.class);
            rows = world.newMailbox(long[].class);
            map = DistributedMap.create(world, Long.class, Long.class, Long::sum);
            echo = world.newService(long[].class, long[].class, (from, row) -> {
                take(3, from, row[0]);
                sendLeaves(row.length / 4);
                return row;
            });
            seeds.onReceive((from, message) -> {
                take(0, from, message.number());
                sendLeaves(message.copies());
                if (message.copies() % 16 == 1) {
                    sendRow();
                }
                if (message.copies() % 16 == 2) {
                    call();
                }
            });
            leaves.onReceive((from, message) -> take(1, from, message.number()));
            rows.onReceive((from, row) -> {
                take(2, from, row[row.length - 1]);
                sendSeed(0);
            });
        }

        void run() {
            for (int step = 0; step < 24; step++) {
                switch (steps.nextInt(12)) {
                    case 0 -> seeds.drain();
                    case 1 -> Mailbox.drainAll(rows, leaves);
                    case 2 -> echo.drain();
                    case 3 -> assertEquals(pes, world.allReduce(Op.SUM, 1L));
                    case 4 -> world.allReduce(Op.SUM, new long[100_000]);
                    case 5 -> map.drain();
                    default -> work();
                }
            }
            sendLeaves(400_000);
            while (Mailbox.drainAll(seeds, leaves, rows) + world.allReduce(Op.SUM, openCalls) > 0) {
                echo.drain();
            }
            for (int kind = 0; kind < sent.length; kind++) {
                world.allToAll(sent[kind], sent[kind]);
                assertThat(received[kind]).as("seed " + seed).isEqualTo(sent[kind]);
            }
            map.drain();
            long merged =
                    map.local().values().stream().mapToLong(Long::longValue).sum();
            assertEquals(0, world.allReduce(Op.SUM, puts - merged));
            List.of(seeds, leaves, rows).forEach(Mailbox::destroy);
            echo.destroy();
            map.destroy();
        }

        private void work() {
            int kind = own.nextInt(6);
            for (int left = own.nextInt(60); left > 0; left--) {
                switch (kind) {
                    case 0, 1 -> sendSeed(own.nextInt(3000));
                    case 2 -> sendRow();
                    case 3 -> call();
                    case 4 -> {
                        own.longs(500, 0, 50_000).forEach(key -> map.put(key, 1L));
                        puts += 500;
                    }
                    default -> leaves.poll();
                }
            }
        }

        private void sendSeed(int copies) {
            int to = own.nextInt(pes);
            seeds.send(to, new Numbered(sent[0][to]++, copies));
        }

        private void sendLeaves(int count) {
            for (int to = own.nextInt(pes); count > 0; count--) {
                leaves.send(to, new Numbered(sent[1][to]++, 0));
            }
        }

        private void sendRow() {
            int to = own.nextInt(pes);
            rows.send(to, Values.repeated(sent[2][to]++, 1 + own.nextInt(1 << own.nextInt(16))));
        }

        private void call() {
            int to = own.nextInt(pes);
            long number = sent[3][to]++;
            openCalls++;
            echo.call(to, Values.repeated(number, 1 + own.nextInt(1 << own.nextInt(14))), answer -> {
                assertEquals(number, answer[answer.length - 1]);
                openCalls--;
            });
        }

        private void take(int kind, int from, long number) {
            assertEquals(received[kind][from]++, number, "seed " + seed);
        }
    }
}
