package io.jshmem.runtime.team;

import io.jshmem.runtime.link.Conversation;
import io.jshmem.runtime.link.WholeArrays;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Byte arrays of any length between a team's members, within a collective on which they have agreed. A frame may be null,
 * which a member sends in place of what it failed to make, so that nobody waits for ever.
 */
public final class TeamFrames {
    private static final int NULL = -1;

    /** How much a member sends before it turns to what it is sent. */
    private static final int STRETCH_BYTES = 64 << 10;

    private final Members members;
    private final Conversation conversation;

    TeamFrames(Members members, Conversation conversation) {
        this.members = members;
        this.conversation = conversation;
    }

    public void send(int rank, byte @Nullable [] frame) {
        send(rank, Collections.singletonList(frame));
    }

    public byte @Nullable [] receive(int rank) {
        Conversation.Source source = conversation.from(members.pe(rank));
        int length = source.readInt();
        if (length == NULL) {
            return null;
        }
        byte[] frame = new byte[length];
        source.read(MemorySegment.ofArray(frame));
        return frame;
    }

    /**
     * Sends each other member its primitive array, and puts the one that it sent in that place. The first stretch of
     * each leaves at once, so that short arrays do not wait for one another.
     */
    public void exchangeArrays(Object[] arrays) {
        int me = members.myRank();
        int size = arrays.length;
        Object[] outgoing = arrays.clone();
        for (int turn = 1; turn < size; turn++) {
            int to = (me + turn) % size;
            MemorySegment out = WholeArrays.bytesOf(outgoing[to]);
            conversation.writeInt(members.pe(to), (int) out.byteSize());
            write(to, stretch(out, 0));
        }
        for (int turn = 1; turn < size; turn++) {
            int to = (me + turn) % size;
            int from = (me + size - turn) % size;
            int length = conversation.from(members.pe(from)).readInt();
            arrays[from] = WholeArrays.allocate(WholeArrays.kindOf(outgoing[to]), length);
            MemorySegment out = WholeArrays.bytesOf(outgoing[to]);
            swap(
                    to,
                    out.asSlice(stretch(out, 0).byteSize()),
                    WholeArrays.bytesOf(arrays[from]),
                    stretch -> read(from, stretch));
        }
    }

    /** Sends {@code out} and has {@code receive} fill {@code in}, by turns, so that parcels do not pile up. */
    public void swap(int to, MemorySegment out, MemorySegment in, Consumer<MemorySegment> receive) {
        for (long at = 0; at < Math.max(out.byteSize(), in.byteSize()); at += STRETCH_BYTES) {
            write(to, stretch(out, at));
            receive.accept(stretch(in, at));
        }
    }

    private static MemorySegment stretch(MemorySegment bytes, long at) {
        return WholeArrays.piece(bytes, at, STRETCH_BYTES);
    }

    /** Sends bytes whose length the receiver knows. */
    public void write(int rank, MemorySegment bytes) {
        conversation.write(members.pe(rank), bytes);
        conversation.flush(members.pe(rank));
    }

    public void read(int rank, MemorySegment destination) {
        conversation.from(members.pe(rank)).read(destination);
    }

    /** Passes the root's {@code count} frames down a binomial tree, and returns them on every member. */
    public List<byte @Nullable []> broadcast(List<byte @Nullable []> frames, int count, int root) {
        int me = distanceFrom(root);
        int reach = me == 0 ? Integer.highestOneBit(members.size()) * 2 : Integer.lowestOneBit(me);
        List<byte @Nullable []> all = me == 0 ? frames : receive(rankAt(me - reach, root), count);
        for (int step = reach / 2; step > 0; step /= 2) {
            if (me + step < members.size()) {
                send(rankAt(me + step, root), all);
            }
        }
        return all;
    }

    /** Passes each member's frame up a binomial tree. The root gets all in the members' order, and the others none. */
    public List<byte @Nullable []> gather(byte[] mine, int root) {
        int me = distanceFrom(root);
        List<byte @Nullable []> all = new ArrayList<>();
        all.add(mine);
        for (int step = 1; step < members.size(); step *= 2) {
            if ((me & step) != 0) {
                send(rankAt(me - step, root), all);
                return List.of();
            }
            if (me + step < members.size()) {
                all.addAll(receive(rankAt(me + step, root), Math.min(step, members.size() - me - step)));
            }
        }
        Collections.rotate(all, root);
        return all;
    }

    public List<byte @Nullable []> allGather(byte[] mine) {
        return broadcast(gather(mine, 0), members.size(), 0);
    }

    /** Passes the root's frames down a binomial tree, one for each member, and returns ours. */
    public byte @Nullable [] scatter(List<byte @Nullable []> frames, int root) {
        int me = distanceFrom(root);
        int reach = me == 0 ? Integer.highestOneBit(members.size()) * 2 : Integer.lowestOneBit(me);
        List<byte @Nullable []> below;
        if (me == 0) {
            below = new ArrayList<>(frames);
            Collections.rotate(below, -root);
        } else {
            below = receive(rankAt(me - reach, root), Math.min(reach, members.size() - me));
        }
        for (int step = reach / 2; step > 0; step /= 2) {
            if (step < below.size()) {
                send(rankAt(me + step, root), below.subList(step, Math.min(2 * step, below.size())));
            }
        }
        return below.getFirst();
    }

    void close() {
        conversation.close();
    }

    private void send(int rank, List<byte @Nullable []> frames) {
        int pe = members.pe(rank);
        for (byte[] frame : frames) {
            conversation.writeInt(pe, frame == null ? NULL : frame.length);
            if (frame != null) {
                conversation.write(pe, MemorySegment.ofArray(frame));
            }
        }
        conversation.flush(pe);
    }

    private List<byte @Nullable []> receive(int rank, int count) {
        List<byte @Nullable []> frames = new ArrayList<>(count);
        while (frames.size() < count) {
            frames.add(receive(rank));
        }
        return frames;
    }

    private int distanceFrom(int root) {
        return Math.floorMod(members.myRank() - root, members.size());
    }

    private int rankAt(int distance, int root) {
        return (root + distance) % members.size();
    }
}
