package io.jshmem.runtime.team;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.runtime.link.ArrayBuffer;
import io.jshmem.runtime.link.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Byte arrays whose lengths the receiver does not know, in binomial trees over a team's links. A member sends null in place
 * of a frame that it failed to make or had no heap for, so that nobody waits for ever.
 */
public final class Frames {
    private static final int NULL = -1;

    private final TeamLinks links;
    private final Consumer<OutOfMemoryError> onFullHeap;
    private final int myRank;
    private final int size;

    /** For one call, on which the members have agreed. */
    public Frames(TeamState team, Consumer<OutOfMemoryError> onFullHeap) {
        this.onFullHeap = onFullHeap;
        links = team.links();
        myRank = team.members().myRank();
        size = team.members().size();
    }

    /** Sends one frame and returns another. Either member may be {@link TeamLinks#NOBODY}. */
    public byte @Nullable [] exchange(int to, byte @Nullable [] frame, int from) {
        byte[] @Nullable [] received = new byte[1][];
        exchange(to, new byte[][] {frame}, from, received);
        return received[0];
    }

    /** Fills every member's {@code frames} from the root's. */
    public void broadcast(byte[] @Nullable [] frames, int root) {
        int me = distanceFrom(root);
        int reach = me == 0 ? Integer.highestOneBit(size) * 2 : Integer.lowestOneBit(me);
        if (me > 0) {
            receive(rankAt(me - reach, root), frames);
        }
        for (int step = reach / 2; step > 0; step /= 2) {
            if (me + step < size) {
                send(rankAt(me + step, root), frames);
            }
        }
    }

    /** Returns all members' frames in their order on the root, and null ones on the others. */
    public byte[] @Nullable [] gather(byte[] mine, int root) {
        int me = distanceFrom(root);
        int reach = me == 0 ? size : Math.min(Integer.lowestOneBit(me), size - me);
        byte[] @Nullable [] below = new byte[reach][];
        below[0] = mine;
        for (int step = 1; step < reach; step *= 2) {
            byte[] @Nullable [] theirs = new byte[Math.min(step, reach - step)][];
            receive(rankAt(me + step, root), theirs);
            System.arraycopy(theirs, 0, below, step, theirs.length);
        }
        if (me > 0) {
            send(rankAt(me - Integer.lowestOneBit(me), root), below);
            return new byte[size][];
        }
        Collections.rotate(Arrays.asList(below), root);
        return below;
    }

    /** Returns ours of the root's frames, which are one for each member. */
    public byte @Nullable [] scatter(byte[] @Nullable [] frames, int root) {
        int me = distanceFrom(root);
        int reach = me == 0 ? Integer.highestOneBit(size) * 2 : Integer.lowestOneBit(me);
        byte[] @Nullable [] below = me == 0 ? frames : new byte[Math.min(reach, size - me)][];
        if (me == 0) {
            Collections.rotate(Arrays.asList(below), -root);
        } else {
            receive(rankAt(me - reach, root), below);
        }
        for (int step = reach / 2; step > 0; step /= 2) {
            if (step < below.length) {
                send(rankAt(me + step, root), Arrays.copyOfRange(below, step, Math.min(2 * step, below.length)));
            }
        }
        return below[0];
    }

    private void send(int to, byte[] @Nullable [] frames) {
        exchange(to, frames, TeamLinks.NOBODY, new byte[0][]);
    }

    private void receive(int from, byte[] @Nullable [] frames) {
        exchange(TeamLinks.NOBODY, new byte[0][], from, frames);
    }

    /** One message has the lengths, and the next all the bytes. */
    private void exchange(int to, byte[] @Nullable [] out, int from, byte[] @Nullable [] in) {
        int[] sent = new int[out.length];
        int[] received = new int[in.length];
        Arrays.setAll(sent, i -> lengthOf(out[i]));
        Arrays.fill(received, NULL);
        ArrayBuffer ours = ArrayBuffer.of(sent);
        ArrayBuffer theirs = ArrayBuffer.of(received);
        links.exchange(to, ours, 0, ours.byteSize(), from, theirs, 0, theirs.byteSize());
        Buffer sink;
        try {
            for (int i = 0; i < in.length; i++) {
                in[i] = received[i] == NULL ? null : new byte[received[i]];
            }
            sink = joined(in);
        } catch (OutOfMemoryError e) {
            Arrays.fill(in, null);
            onFullHeap.accept(e);
            sink = Buffer.NOWHERE;
        }
        links.exchange(to, joined(out), 0, sum(sent), from, sink, 0, sum(received));
    }

    private static int lengthOf(byte @Nullable [] frame) {
        return frame == null ? NULL : frame.length;
    }

    private static long sum(int[] lengths) {
        long sum = 0;
        for (int length : lengths) {
            sum += Math.max(0, length);
        }
        return sum;
    }

    private static Buffer joined(byte[] @Nullable [] frames) {
        byte[] only = frames.length == 1 ? frames[0] : null;
        return only != null ? ArrayBuffer.of(only) : new Joined(frames);
    }

    private int distanceFrom(int root) {
        return Math.floorMod(myRank - root, size);
    }

    private int rankAt(int distance, int root) {
        return (root + distance) % size;
    }

    /** Frames end to end. A message visits them from the first to the last, and may repeat a piece that found no room. */
    private static final class Joined extends Buffer {
        private final byte[] @Nullable [] frames;
        private int first;
        private long firstStart;

        Joined(byte[] @Nullable [] frames) {
            this.frames = frames;
        }

        @Override
        public void read(long at, MemorySegment to, long toAt, long count) {
            copy(at, to, toAt, count, true);
        }

        @Override
        public void write(long at, MemorySegment from, long fromAt, long count) {
            copy(at, from, fromAt, count, false);
        }

        private void copy(long at, MemorySegment other, long otherAt, long count, boolean reads) {
            while (firstStart + Math.max(0, lengthOf(frames[first])) <= at) {
                firstStart += Math.max(0, lengthOf(frames[first++]));
            }
            long skip = at - firstStart;
            for (int i = first; count > 0; i++, skip = 0) {
                byte[] frame = frames[i];
                if (frame != null) {
                    MemorySegment memory = MemorySegment.ofArray(frame);
                    long piece = Math.min(count, frame.length - skip);
                    if (reads) {
                        MemorySegment.copy(memory, JAVA_BYTE, skip, other, JAVA_BYTE, otherAt, piece);
                    } else {
                        MemorySegment.copy(other, JAVA_BYTE, otherAt, memory, JAVA_BYTE, skip, piece);
                    }
                    otherAt += piece;
                    count -= piece;
                }
            }
        }
    }
}
