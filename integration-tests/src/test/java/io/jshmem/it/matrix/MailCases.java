package io.jshmem.it.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Cmp;
import io.jshmem.Codec;
import io.jshmem.GlobalLock;
import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Messages arrive once and in order, leave when they must, and a drain ends when all are handled. */
public final class MailCases {
    private static final long SEED = Long.getLong("matrix.seed", 1);

    record Numbered(int number, long check) {}

    record Text(int number, String words) {}

    record Hop(long seed, int depth) {}

    record Nothing() {}

    private MailCases() {}

    static void eachMessageArrivesOnceAndInOrder(Shmem shmem) {
        int count = 20_000 / shmem.nPes();
        Mailbox<Numbered> mailbox = shmem.world().newMailbox(Numbered.class);
        int[] next = new int[shmem.nPes()];
        mailbox.onReceive((from, message) -> assertEquals(new Numbered(next[from]++, from), message));
        for (int i = 0; i < count; i++) {
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                mailbox.send(pe, new Numbered(i, shmem.myPe()));
            }
        }
        assertEquals((long) count * shmem.nPes() * shmem.nPes(), mailbox.drain());
        assertThat(next).containsOnly(count);
        assertEquals(0, mailbox.drain());
        mailbox.destroy();
    }

    static void shortAndLongMessagesKeepTheirOrder(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        int[] lengths = {0, 1, 32_700, 32_760, 32_768, 32_769, 5, 33_000, 300_000, 7, 65_536, 1_500_000, 3};
        Mailbox<Text> mailbox = shmem.world().newMailbox(Text.class);
        for (int i = 0; i < lengths.length; i++) {
            mailbox.send(ring.next(), new Text(i, "x".repeat(lengths[i])));
        }
        for (int i = 0; i < lengths.length; i++) {
            assertEquals(new Text(i, "x".repeat(lengths[i])), mailbox.receive(ring.previous()));
            assertEquals(ring.previous(), mailbox.lastSender());
        }
        assertEquals(Optional.empty(), mailbox.tryReceive());
        mailbox.destroy();
    }

    /** The receiver runs inside the sends, and overwrites the array that is being sent. */
    static void sendEncodesBeforeItReturnsOrRunsTheReceiver(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        for (int length : new int[] {3, 4096, 4097, 300_000}) {
            Mailbox<long[]> mailbox = shmem.world().newMailbox(long[].class);
            long[] array = new long[length];
            int[] next = {0};
            mailbox.onReceive((_, message) -> {
                assertArrayEquals(LongStream.range(next[0], next[0] + length).toArray(), message);
                next[0]++;
                Arrays.fill(array, -1);
            });
            for (int round = 0; round < 3; round++) {
                long first = round;
                Arrays.setAll(array, i -> first + i);
                mailbox.send(ring.next(), array);
                Arrays.fill(array, -2);
            }
            mailbox.destroy();
            assertEquals(3, next[0]);
        }
    }

    static void emptyRecordsAndOwnCodecsAreCounted(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        Mailbox<Nothing> empty = shmem.world().newMailbox(Nothing.class);
        Mailbox<Numbered> own = shmem.world()
                .newMailbox(Codec.of("own", n -> new byte[n.number()], bytes -> new Numbered(bytes.length, 9)));
        for (int length : new int[] {0, 70_000, 2}) {
            empty.send(ring.next(), new Nothing());
            own.send(ring.next(), new Numbered(length, 0));
        }
        for (int length : new int[] {0, 70_000, 2}) {
            assertEquals(new Nothing(), empty.receive());
            assertEquals(new Numbered(length, 9), own.receive());
        }
        assertEquals(3L * ring.size(), empty.drain());
        empty.destroy();
        own.destroy();
    }

    static void aTeamsMailboxNumbersPesAsTheTeamDoes(Shmem shmem) {
        Team team = shmem.world().split(shmem.myPe() % 2, -shmem.myPe()).orElseThrow();
        Mailbox<Integer> mailbox = team.newMailbox(Integer.class);
        mailbox.send((team.myPe() + 1) % team.nPes(), shmem.myPe());
        int sender = mailbox.receive();
        assertEquals(Math.floorMod(team.myPe() - 1, team.nPes()), mailbox.lastSender());
        assertEquals(team.translate(mailbox.lastSender(), shmem.world()), sender);
        team.destroy();
        assertThrows(IllegalStateException.class, () -> mailbox.send(0, 1));
    }

    /** PE 0 calls nothing after each way of flushing, but watches a word that PE 1 sets on getting the message. */
    @MinPes(2)
    static void bufferedMailLeavesOnEnteringWhatMayWait(Shmem shmem) {
        Mailbox<Integer> mailbox = shmem.world().newMailbox(Integer.class);
        Mailbox<Integer> other = shmem.world().newMailbox(Integer.class);
        SymmetricLongs seen = shmem.allocateLongs(1);
        GlobalLock lock = shmem.newLock();
        Team alone = shmem.world().split(shmem.myPe(), 0).orElseThrow();
        List<Runnable> once = List.of(
                mailbox::flush,
                alone::sync,
                () -> seen.waitUntil(0, Cmp.GE, 0),
                () -> seen.waitUntilAll(Cmp.GE, 0),
                () -> {
                    lock.lock();
                    lock.unlock();
                },
                () -> {
                    other.send(0, 5);
                    assertEquals(5, other.receive());
                });
        List<Runnable> looped = List.of(mailbox::poll, other::tryReceive, () -> seen.test(0, Cmp.LT, 0));
        for (int i = 0; i < once.size() + looped.size(); i++) {
            if (shmem.myPe() == 0) {
                mailbox.send(1, i);
                Runnable repeated = i < once.size() ? Thread::yield : looped.get(i - once.size());
                (i < once.size() ? once.get(i) : repeated).run();
                long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
                while (seen.on(0).atomicGet(0) <= i) {
                    assertTrue(System.nanoTime() < deadline, "way " + i + " did not flush");
                    repeated.run();
                }
            } else if (shmem.myPe() == 1) {
                seen.on(0).atomicSet(0, mailbox.receive(0) + 1);
            }
        }
        List.of(mailbox, other).forEach(Mailbox::destroy);
        alone.destroy();
        lock.free();
        seen.free();
    }

    /** Each message starts a random tree of further ones, whose size is known beforehand. */
    static void drainOutlastsReceiversThatSendUnderRandomDelays(Shmem shmem) {
        Mailbox<Hop> mailbox = shmem.world().newMailbox(Hop.class);
        SplittableRandom delays = new SplittableRandom(SEED + shmem.myPe());
        long[] handled = {0};
        mailbox.onReceive((_, hop) -> {
            handled[0]++;
            if (delays.nextInt(40) == 0) {
                LockSupport.parkNanos(delays.nextInt(300_000));
            }
            children(hop).forEach(child -> mailbox.send(Math.floorMod(child.seed(), shmem.nPes()), child));
        });
        for (int round = 0; round < Integer.getInteger("matrix.drains", 6); round++) {
            long expected = 0;
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                Hop root = new Hop(SEED * 1_000_003 + round * 1000L + pe, 7);
                expected += sizeOf(root);
                if (pe == shmem.myPe()) {
                    LockSupport.parkNanos(delays.nextInt(200_000));
                    mailbox.send(delays.nextInt(shmem.nPes()), root);
                }
            }
            assertEquals(expected, mailbox.drain(), "round " + round);
            assertEquals(expected, shmem.world().allReduce(Op.SUM, handled[0]), "round " + round);
            handled[0] = 0;
        }
        mailbox.destroy();
    }

    static void mailSentAfterADrainWaitsForTheTargetsDrain(Shmem shmem) {
        Mailbox<Integer> mailbox = shmem.world().newMailbox(Integer.class);
        int[] drains = {0};
        mailbox.onReceive((_, sentAfter) -> assertEquals(drains[0], sentAfter));
        for (; drains[0] < 25; drains[0]++) {
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                mailbox.send(pe, drains[0]);
            }
            assertEquals((long) shmem.nPes() * shmem.nPes(), mailbox.drain());
        }
        mailbox.destroy();
    }

    static void withoutAReceiverDrainLeavesMailReady(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        Mailbox<Integer> mailbox = shmem.world().newMailbox(Integer.class);
        IntStream.range(0, 5).forEach(i -> mailbox.send(ring.next(), i));
        assertEquals(5L * ring.size(), mailbox.drain());
        assertEquals(0, mailbox.poll());
        assertEquals(Optional.of(0), mailbox.tryReceive());
        List<Integer> rest = new ArrayList<>();
        mailbox.onReceive((_, message) -> rest.add(message));
        assertEquals(List.of(), rest);
        assertEquals(4, mailbox.poll());
        assertEquals(List.of(1, 2, 3, 4), rest);
        mailbox.destroy();
    }

    /** Far more than a window of credit, to a PE that is waiting for the sender in something else. */
    static void aFloodBeforeABarrierOrAWaitIsNoDeadlock(Shmem shmem) {
        Mailbox<byte[]> mailbox = shmem.world().newMailbox(byte[].class);
        SymmetricLongs flag = shmem.allocateLongs(1);
        int last = shmem.nPes() - 1;
        int[] handled = {0};
        mailbox.onReceive((_, _) -> handled[0]++);
        Runnable flood = () ->
                IntStream.range(0, shmem.myPe() == 0 ? 250 : 0).forEach(_ -> mailbox.send(last, new byte[10_000]));
        flood.run();
        shmem.barrierAll();
        flood.run();
        if (shmem.myPe() == 0) {
            flag.on(last).atomicSet(0, 1);
        }
        if (shmem.myPe() == last) {
            flag.waitUntil(0, Cmp.EQ, 1);
            assertTrue(last == 0 || handled[0] == 0, "the receiver ran in another call");
        }
        mailbox.destroy();
        assertEquals(shmem.myPe() == last ? 500 : 0, handled[0]);
        flag.free();
    }

    /** Each answer fills a parcel, so every receiver's send meets back-pressure, in both directions at once. */
    static void receiversThatSendMeetBackPressure(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        Mailbox<Integer> questions = shmem.world().newMailbox(Integer.class);
        Mailbox<int[]> answers = shmem.world().newMailbox(int[].class);
        questions.onReceive((from, number) -> {
            int[] answer = new int[8000];
            answer[7999] = number;
            answers.send(from, answer);
        });
        int[] next = {0};
        answers.onReceive((_, answer) -> assertEquals(next[0]++, answer[7999]));
        IntStream.range(0, 60).forEach(i -> questions.send(ring.next(), i));
        questions.destroy();
        answers.destroy();
        assertEquals(60, next[0]);
    }

    private static List<Hop> children(Hop hop) {
        SplittableRandom random = new SplittableRandom(hop.seed());
        return random.longs(hop.depth() == 0 ? 0 : random.nextInt(4))
                .mapToObj(seed -> new Hop(seed, hop.depth() - 1))
                .toList();
    }

    private static long sizeOf(Hop hop) {
        return 1 + children(hop).stream().mapToLong(MailCases::sizeOf).sum();
    }
}
