package io.jshmem.it.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Mailbox;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Sending and receiving parts of arrays. */
public final class ArrayMailCases {
    private static final long SEED = Long.getLong("matrix.seed", 1);

    private ArrayMailCases() {}

    /** Both ends of a ring draw the same lengths and offsets. Some messages are awaited, and some lie ready. */
    static void partsAgreeWithTheModel(Shmem shmem) {
        Team team = shmem.world().split(0, -shmem.myPe()).orElseThrow();
        int next = (team.myPe() + 1) % team.nPes();
        int previous = (team.myPe() + team.nPes() - 1) % team.nPes();
        Mailbox<int[]> mailbox = team.newMailbox(int[].class);
        SplittableRandom random = new SplittableRandom(SEED);
        int[] ours = new SplittableRandom(team.myPe()).ints(300_000).toArray();
        int[] theirs = new SplittableRandom(previous).ints(ours.length).toArray();
        for (int round = 0; round < 25; round++) {
            int[] counts = random.ints(random.nextInt(1, 6), 0, 1 << random.nextInt(19))
                    .toArray();
            int[] offsets = random.ints(counts.length, 0, 1000).toArray();
            for (int i = 0; i < counts.length; i++) {
                mailbox.send(next, ours, offsets[i], counts[i]);
            }
            if (random.nextInt(4) == 0) {
                mailbox.drain();
            }
            for (int i = 0; i < counts.length; i++) {
                int[] expected = Arrays.copyOfRange(theirs, offsets[i], offsets[i] + counts[i]);
                if (random.nextInt(4) == 0) {
                    assertArrayEquals(expected, mailbox.receive(previous));
                    continue;
                }
                int at = random.nextInt(3);
                int[] into = new int[at + counts[i] + random.nextInt(3)];
                assertEquals(counts[i], mailbox.receive(previous, into, at));
                int[] framed = new int[into.length];
                System.arraycopy(expected, 0, framed, at, counts[i]);
                assertArrayEquals(framed, into, "round " + round + ", seed " + SEED);
                assertEquals(previous, mailbox.lastSender());
            }
        }
        team.destroy();
    }

    static void everyPrimitiveTravels(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        for (int length : new int[] {3, 40_001}) {
            Mailbox<boolean[]> flags = shmem.world().newMailbox(boolean[].class);
            Mailbox<char[]> letters = shmem.world().newMailbox(char[].class);
            boolean[] some = new boolean[length + 1];
            some[1] = some[length] = true;
            char[] text = "\u20ac".repeat(length + 1).toCharArray();
            flags.send(ring.next(), some, 1, length);
            flags.send(ring.next(), some);
            letters.send(ring.next(), text, 1, length);
            boolean[] gotFlags = new boolean[length + 1];
            char[] gotText = new char[length];
            assertEquals(length, flags.receive(ring.previous(), gotFlags, 1));
            assertEquals(length, letters.receive(ring.previous(), gotText, 0));
            assertArrayEquals(some, gotFlags);
            assertArrayEquals(some, flags.receive());
            assertArrayEquals(Arrays.copyOf(text, length), gotText);
            flags.destroy();
            letters.destroy();
        }
    }

    static void aMessageThatDoesNotFitStaysTheNext(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        Mailbox<long[]> mailbox = shmem.world().newMailbox(long[].class);
        int[] lengths = {5, 6, 100_000};
        for (int length : lengths) {
            mailbox.send(ring.next(), Values.repeated(length, length));
        }
        for (int length : lengths) {
            long[] into = new long[length];
            assertThatThrownBy(() -> mailbox.receive(ring.previous(), into, 1))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("has " + length + " elements");
            assertThat(into).containsOnly(0);
            assertEquals(length, mailbox.receive(ring.previous(), into, 0));
            assertThat(into).containsOnly(length);
        }
        mailbox.destroy();
    }

    static void badRangesAndTypesSendNothing(Shmem shmem) {
        Mailbox<long[]> mailbox = shmem.world().newMailbox(long[].class).named("rows");
        Mailbox<String> words = shmem.world().newMailbox(String.class);
        long[] three = new long[3];
        Witness.assertEachThrows(
                IndexOutOfBoundsException.class,
                () -> mailbox.send(0, three, -1, 1),
                () -> mailbox.send(0, three, 2, 2),
                () -> mailbox.send(0, three, 1, -1),
                () -> mailbox.send(0, three, 1, Integer.MAX_VALUE),
                () -> mailbox.send(shmem.nPes(), three, 0, 1),
                () -> mailbox.receive(0, three, 4),
                () -> mailbox.receive(-1, three, 0));
        Witness.assertEachThrows(
                IllegalArgumentException.class,
                () -> words.send(0, "", 0, 0),
                () -> words.receive(0, "", 0),
                () -> mailbox.sendAhead(-1));
        assertThat(mailbox.toString()).startsWith("rows #");
        assertEquals(0, Mailbox.drainAll(mailbox, words));
        mailbox.destroy();
        words.destroy();
    }

    /** PE 1 calls nothing that waits until PE 0 says that its sends have returned. */
    @MinPes(2)
    static void sendAheadDoesNotWaitForATargetThatComputes(Shmem shmem) {
        long[] face = Values.repeated(9, 400_000);
        Mailbox<long[]> mailbox = shmem.world().newMailbox(long[].class).sendAhead(2L * Long.BYTES * face.length);
        SymmetricLongs sent = shmem.allocateLongs(1);
        if (shmem.myPe() == 0) {
            mailbox.send(1, face);
            mailbox.send(1, face);
            sent.on(1).atomicSet(0, 1);
        } else if (shmem.myPe() == 1) {
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
            while (sent.on(1).atomicGet(0) == 0) {
                assertTrue(System.nanoTime() < deadline, "the sender waits");
                LockSupport.parkNanos(1_000_000);
            }
            assertArrayEquals(face, mailbox.receive(0));
            assertArrayEquals(face, mailbox.receive(0));
        }
        mailbox.destroy();
        sent.free();
    }
}
