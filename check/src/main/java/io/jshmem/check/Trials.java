package io.jshmem.check;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.Access;
import io.jshmem.Cmp;
import io.jshmem.Mailbox;
import io.jshmem.RemoteBytes;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.SymmetricBytes;
import io.jshmem.SymmetricLongs;
import io.jshmem.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The tests. Each runs in rounds, on all PEs together. In most, PEs pair up, and each takes a turn as the <i>origin</i>
 * of operations on the memory of the other, its <i>owner</i>. A wrong result is noted and the round goes on, so that the
 * PEs stay in step.
 */
final class Trials {
    /** In longs. They straddle the limits of inlined, copied and zero-copy writes on common cards. */
    private static final int[] FLAGGED_LENGTHS = {1, 8, 33, 512, 1100, 9000, 70_000};

    private static final int BYTES = 300_000;
    private static final int MOST_SENDERS = 256;
    private static final int BLOCK = 256;
    private static final int UPDATES = 40;
    private static final int FLAG = 0;
    private static final int ANSWER = 1;
    private static final int COUNTER = 2;
    private static final VarHandle WORD = JAVA_LONG.varHandle();

    private final Shmem shmem;
    private final Watchdog watchdog;
    private final int me;
    private final int[] byNode;
    private final int place;
    private final SymmetricLongs data;
    private final SymmetricLongs words;
    private final SymmetricBytes bytes;
    private final SymmetricBytes source;

    record Trial(String name, IntFunction<Faults> round) {}

    private interface Turn {
        /** Both PEs of the pair call it. They are one and the same for a PE that has no partner. */
        Faults take(int origin, int owner, int round);
    }

    Trials(Shmem shmem, Nodes nodes, Watchdog watchdog) {
        this.shmem = shmem;
        this.watchdog = watchdog;
        me = shmem.myPe();
        byNode = nodes.byNode();
        place = IntStream.range(0, byNode.length)
                .filter(i -> byNode[i] == me)
                .findFirst()
                .orElseThrow();
        data = shmem.allocateLongs(70_000);
        words = shmem.allocateLongs(3);
        bytes = shmem.allocateBytes(BYTES);
        source = shmem.allocateBytes(BYTES);
    }

    List<Trial> all() {
        return List.of(
                inPairs(
                        "data before their flag, under fence",
                        (origin, owner, round) -> flagged(origin, owner, round, false)),
                inPairs("data before their signal", (origin, owner, round) -> flagged(origin, owner, round, true)),
                inPairs("atomics from the CPU and the network on one word", this::contended),
                inPairs("odd sizes and offsets", (origin, owner, round) -> oddRanges(bytes, origin, owner, round)),
                inPairs("windows", this::window),
                new Trial("many PEs sending to one", this::manyToOne),
                inPairs("progress while the target computes", this::whileComputing));
    }

    private Trial inPairs(String name, Turn turn) {
        return new Trial(name, round -> {
            int partner = byNode[Pairing.farOrNear(place, byNode.length, round)];
            int low = Math.min(me, partner);
            int high = Math.max(me, partner);
            clear();
            Faults faults = turn.take(low, high, round);
            clear();
            return faults.and(turn.take(high, low, round));
        });
    }

    private void clear() {
        shmem.barrierAll();
        words.fill(0);
        data.fill(0);
        bytes.fill((byte) 0);
        shmem.barrierAll();
    }

    /** The owner is already watching the flag, and reads the last word first, as that is the likeliest to be late. */
    private Faults flagged(int origin, int owner, int round, boolean bySignal) {
        Faults faults = Faults.NONE;
        for (int i = 0; i < FLAGGED_LENGTHS.length; i++) {
            int length = FLAGGED_LENGTHS[i];
            long mark = i + 1L;
            if (me == origin) {
                long[] block = new long[length];
                Arrays.fill(block, mark);
                watchdog.accessing(owner, () -> {
                    if (bySignal) {
                        data.on(owner).putSignalNbi(0, block, Signal.add(words, FLAG, 1));
                    } else {
                        putThenFlag(owner, block, mark, round / Pairing.KINDS % 2 == 0);
                    }
                });
            }
            if (me == owner) {
                words.waitUntil(FLAG, Cmp.GE, mark);
                int at = length - 1;
                while (at >= 0 && data.get(at) == mark) {
                    at--;
                }
                if (at >= 0) {
                    faults = faults.and(
                            Faults.one(owner, origin, "word " + at + " of " + length + " came after the flag"));
                }
                watchdog.accessing(origin, () -> {
                    words.on(origin).atomicSet(ANSWER, mark);
                    shmem.quiet();
                });
            }
            words.waitUntil(me == origin ? ANSWER : FLAG, Cmp.GE, mark);
            watchdog.accessing(owner, shmem::quiet);
        }
        return faults;
    }

    /** A flag that is an atomic may take another way through the card than one that is a put. */
    private void putThenFlag(int owner, long[] block, long mark, boolean atomicFlag) {
        data.on(owner).putNbi(0, block);
        shmem.fence();
        if (atomicFlag) {
            words.on(owner).atomicSet(FLAG, mark);
        } else {
            words.on(owner).put(FLAG, mark);
        }
    }

    /** The owner keeps adding until the origin is through, so that the two really overlap. */
    private Faults contended(int origin, int owner, int round) {
        RemoteLongs there = words.on(owner);
        if (me == origin) {
            watchdog.accessing(owner, () -> {
                for (int i = 0; i < UPDATES; i++) {
                    there.add(COUNTER, 1);
                    there.fetchAdd(COUNTER, 1);
                    there.fetchXor(COUNTER, 1L << 62);
                }
                shmem.quiet();
                there.atomicSet(FLAG, 1);
            });
        }
        if (me != owner) {
            return Faults.NONE;
        }
        long expected = 2 * UPDATES;
        while (words.waitUntil(FLAG, Cmp.EQ, 1, Duration.ZERO).isEmpty()) {
            for (int i = 0; i < 1000; i++, expected++) {
                there.add(COUNTER, 1);
            }
        }
        long found = there.atomicGet(COUNTER);
        return found == expected
                ? Faults.NONE
                : Faults.one(owner, origin, "an update was lost: the word is " + found + ", not " + expected);
    }

    /** Both PEs draw the same ranges and bytes, and so know what the owner's memory must hold. It starts as zeros. */
    private Faults oddRanges(SymmetricBytes array, int origin, int owner, int round) {
        Random random = new Random(31L * round + origin);
        byte[] model = new byte[BYTES];
        RemoteBytes there = array.on(owner);
        Faults faults = Faults.NONE;
        for (int bits = 1; bits <= 18; bits++) {
            byte[] block = new byte[(1 << (bits - 1)) + random.nextInt(1 << (bits - 1))];
            random.nextBytes(block);
            int at = 1 + random.nextInt(BYTES - block.length - 1);
            int from = random.nextInt(8);
            boolean registered = random.nextBoolean();
            System.arraycopy(block, 0, model, at, block.length);
            if (me == origin) {
                byte[] fetched = new byte[block.length + 2];
                watchdog.accessing(owner, () -> roundTrip(there, at, block, fetched, registered ? from : -1));
                if (!Arrays.equals(fetched, 0, fetched.length, model, at - 1, at + block.length + 1)) {
                    faults = faults.and(
                            Faults.one(owner, origin, block.length + " bytes at offset " + at + " came back changed"));
                }
            }
        }
        shmem.barrierAll();
        int wrong = me == owner ? Arrays.mismatch(array.toArray(), model) : -1;
        return wrong < 0 ? faults : faults.and(Faults.one(owner, origin, "byte " + wrong + " is wrong after the puts"));
    }

    /** Puts a block and gets it back with its two neighbours: through symmetric memory from {@code from} on, unless -1. */
    private void roundTrip(RemoteBytes there, int at, byte[] block, byte[] fetched, int from) {
        if (from < 0) {
            there.put(at, block);
            shmem.quiet();
            there.get(at - 1, fetched);
        } else {
            source.copyFrom(from, block);
            there.put(at, source.slice(from, block.length));
            shmem.quiet();
            there.get(at - 1, source.slice(from, fetched.length));
            source.copyTo(from, fetched);
        }
    }

    /** Two parts that start at odd addresses, so that some ranges cross a border. */
    private Faults window(int origin, int owner, int round) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment first = arena.allocate(BYTES / 3 + 3).asSlice(3);
            MemorySegment second = arena.allocate(BYTES - first.byteSize() + 1).asSlice(1);
            Window window = shmem.expose(Access.READ_WRITE, first, second);
            Faults faults = oddRanges(window.bytes(), origin, owner, round);
            window.free();
            return faults;
        }
    }

    /** Each sender takes a ticket, puts a block into the place that it names, and sends mail that says so. */
    private Faults manyToOne(int round) {
        int root = byNode[(int) ((long) (round % Pairing.KINDS) * byNode.length / Pairing.KINDS)];
        int every = Math.ceilDiv(byNode.length, MOST_SENDERS);
        Mailbox<long[]> mailbox = shmem.world().newMailbox(long[].class);
        long[] expected = new long[(int) data.length()];
        mailbox.onReceive((_, mail) -> System.arraycopy(mail, 1, expected, (int) mail[0], BLOCK));
        clear();
        if (place % every == 0) {
            watchdog.accessing(root, () -> {
                int at = Math.floorMod(words.on(root).fetchAdd(COUNTER, 1), MOST_SENDERS) * BLOCK;
                long[] mail = LongStream.concat(LongStream.of(at), new Random(me + round).longs(BLOCK))
                        .toArray();
                data.on(root).putNbi(at, mail, 1, BLOCK);
                mailbox.send(root, mail);
                shmem.quiet();
            });
        }
        long handled = mailbox.drain();
        mailbox.destroy();
        int senders = Math.ceilDiv(byNode.length, every);
        int anySender = byNode[(byNode.length - 1) / every * every];
        if (me == root && (handled != senders || words.get(COUNTER) != senders)) {
            return Faults.one(
                    root,
                    anySender,
                    "of " + senders + " senders, " + words.get(COUNTER) + " tickets and " + handled + " messages came");
        }
        return me != root || Arrays.equals(data.toArray(), expected)
                ? Faults.NONE
                : Faults.one(root, anySender, "the blocks that were put differ from those that were mailed");
    }

    /** The owner reads its memory directly, and so never enters the library. */
    private Faults whileComputing(int origin, int owner, int round) {
        if (me == origin) {
            watchdog.accessing(owner, () -> {
                long[] block = new long[(int) data.length()];
                data.on(owner).put(0, block);
                shmem.quiet();
                data.on(owner).get(0, block);
                words.on(owner).fetchAdd(COUNTER, 1);
                words.on(owner).atomicSet(FLAG, 1);
                shmem.quiet();
            });
        }
        long patience = watchdog.limit().toNanos() / 4;
        long start = System.nanoTime();
        while (me == owner && (long) WORD.getVolatile(words.segment(), (long) FLAG * Long.BYTES) == 0) {
            if (System.nanoTime() - start > patience) {
                return Faults.one(
                        owner, origin, "a put, a get and an atomic did not finish in " + patience / 1_000_000 + " ms");
            }
            Thread.onSpinWait();
        }
        return Faults.NONE;
    }
}
