package io.jshmem.data;

import io.jshmem.Codec;
import io.jshmem.CollectiveMismatchException;
import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Team;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Moves a halo's elements between neighbours, which are members that share some.
 *
 * <p>Elements travel in pieces that fit a mailbox's buffer, packed straight into it. Two neighbours send each other the
 * same number of pieces in every call, some of them empty, and each piece names its sender's call. So both notice if
 * their calls differ, and are in step again afterwards. Pieces wait in buffers that are made once, and change the local
 * array only when all have arrived: that keeps the members' order, and leaves the array alone after a mismatch.
 */
final class HaloExchange {
    private static final int PIECE_ELEMENTS = 2000;
    private static final int[] NO_SLOTS = {};
    private static final List<Op> OPS = List.of(Op.values());
    private static final List<HaloElement> TYPES = List.of(HaloElement.values());

    /** Some of what is shared with one neighbour: slots that are its ghosts, and slots of our ghosts that it owns. */
    private static final class Piece {
        final int[] owned;
        final int[] ghosts;
        final byte[] arrived;
        int theirCall;

        Piece(int[] owned, int[] ghosts) {
            this.owned = owned;
            this.ghosts = ghosts;
            arrived = new byte[Math.max(owned.length, ghosts.length) * Long.BYTES];
        }
    }

    /** A member with which this one shares elements. */
    static final class Neighbour {
        private final int pe;
        private final Piece[] pieces;

        Neighbour(int pe, int[] owned, int[] ghosts) {
            this.pe = pe;
            pieces = new Piece[Math.ceilDiv(Math.max(owned.length, ghosts.length), PIECE_ELEMENTS)];
            Arrays.setAll(pieces, i -> new Piece(cut(owned, i * PIECE_ELEMENTS), cut(ghosts, i * PIECE_ELEMENTS)));
        }

        private static int[] cut(int[] slots, int from) {
            return from >= slots.length
                    ? NO_SLOTS
                    : Arrays.copyOfRange(slots, from, from + Math.min(PIECE_ELEMENTS, slots.length - from));
        }
    }

    private final Team team;
    private final Neighbour[] neighbours;
    private final int rounds;
    private final Mailbox<Piece> mailbox;

    // The call in progress, for the codec's functions. The operator is null in an update.
    private Object local = NO_SLOTS;
    private HaloElement type = HaloElement.INT;
    private @Nullable Op op;
    private int call;
    private Piece awaited = new Piece(NO_SLOTS, NO_SLOTS);

    /** Collective. The neighbours are in the members' order. */
    HaloExchange(Team team, List<Neighbour> neighbours) {
        this.team = team;
        this.neighbours = neighbours.toArray(Neighbour[]::new);
        rounds = neighbours.stream().mapToInt(each -> each.pieces.length).max().orElse(0);
        mailbox = team.newMailbox(Codec.ofBuffers("Halo", this::size, this::write, this::read));
    }

    void run(@Nullable Op op, HaloElement type, Object local) {
        // Before anything is sent, this refuses another thread, a call in a receiver and a destroyed team.
        mailbox.poll();
        this.op = op;
        this.type = type;
        this.local = local;
        call = (op == null ? 0 : 1 + OPS.indexOf(op)) * TYPES.size() + TYPES.indexOf(type);
        try {
            // Sending one round ahead hides the latency, and is too little to fill a link.
            send(0);
            for (int round = 0; round < rounds; round++) {
                send(round + 1);
                receive(round);
            }
            requireSameCall();
            apply();
        } finally {
            this.local = NO_SLOTS;
        }
    }

    void destroy() {
        mailbox.destroy();
    }

    private void send(int round) {
        for (Neighbour neighbour : neighbours) {
            if (round < neighbour.pieces.length) {
                mailbox.send(neighbour.pe, neighbour.pieces[round]);
            }
        }
    }

    private void receive(int round) {
        for (Neighbour neighbour : neighbours) {
            if (round < neighbour.pieces.length) {
                awaited = neighbour.pieces[round];
                mailbox.receive(neighbour.pe);
            }
        }
    }

    private void requireSameCall() {
        for (Neighbour neighbour : neighbours) {
            int theirs = neighbour.pieces[0].theirCall;
            if (theirs != call) {
                throw new CollectiveMismatchException("Collective mismatch on " + team + ": PE " + team.myPe()
                        + " is in " + describe(call) + ", PE " + neighbour.pe + " in " + describe(theirs));
            }
        }
    }

    private void apply() {
        for (Neighbour neighbour : neighbours) {
            for (Piece piece : neighbour.pieces) {
                if (op == null) {
                    HaloElement.unpack(piece.arrived, local, piece.ghosts);
                } else {
                    HaloElement.combine(op, piece.arrived, local, piece.owned);
                }
            }
        }
    }

    private int[] outgoing(Piece piece) {
        return op == null ? piece.owned : piece.ghosts;
    }

    private int size(Piece piece) {
        return 1 + outgoing(piece).length * type.bytes;
    }

    @SuppressWarnings("ByteBufferBackingArray") // A codec's buffer wraps an array, and the offset is added.
    private void write(Piece piece, ByteBuffer out) {
        out.put((byte) call);
        HaloElement.pack(local, outgoing(piece), out.array(), out.arrayOffset() + out.position());
        out.position(out.limit());
    }

    private Piece read(ByteBuffer in) {
        awaited.theirCall = in.get();
        in.get(awaited.arrived, 0, in.remaining());
        return awaited;
    }

    private static String describe(int call) {
        String array = TYPES.get(call % TYPES.size()).name().toLowerCase(Locale.ROOT) + "[]";
        return call < TYPES.size()
                ? "Halo.update(" + array + ")"
                : "Halo.accumulate(" + OPS.get(call / TYPES.size() - 1) + ", " + array + ")";
    }
}
