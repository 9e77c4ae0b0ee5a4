package io.jshmem.data;

import io.jshmem.CollectiveMismatchException;
import io.jshmem.Op;
import io.jshmem.Team;
import io.jshmem.data.cells.Cells;
import io.jshmem.data.cells.Element;
import io.jshmem.data.cells.Packed;
import io.jshmem.data.cells.Packer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves a halo's elements between neighbours, which are members that share some.
 *
 * <p>Elements travel in pieces. Two neighbours send each other the same number of pieces in every call, some of them empty,
 * and each piece names its sender's call. So both notice if their calls differ, and are in step again afterwards. Pieces
 * wait in buffers that are made once, and change the local array only when all have arrived: that keeps the members' order,
 * and leaves the array alone after a mismatch.
 */
final class HaloExchange {
    private static final int PIECE_ELEMENTS = 8192;

    /** One byte names the call. The others keep the elements aligned. */
    private static final int HEADER_BYTES = 8;

    private static final List<Op> OPS = List.of(Op.values());
    private static final List<Element> TYPES = List.of(Element.values());

    /** A member that has some cells of ours as its ghosts, or owns some of our ghosts. */
    record Neighbour(int pe, Cells owned, Cells ghosts) {}

    /** What is shared with a neighbour, from its cell numbered {@code first} on. */
    private record Piece(Neighbour with, long first, int owned, int ghosts, Packed arrived) {
        int round() {
            return (int) (first / PIECE_ELEMENTS);
        }
    }

    private final Team team;
    private final int me;
    private final Pieces mail;
    private final Packer packer = new Packer();
    private final Packed leaving;

    /** In the order in which they are applied, and in that in which they travel. */
    private final Piece[] byMember;

    private final Piece[] byRound;

    // The call in progress. The operator is null in an update.
    private @Nullable Object local;
    private @Nullable Op op;
    private int call;
    private int sent;

    /** Collective. The neighbours are in the members' order. */
    HaloExchange(Team team, List<Neighbour> neighbours) {
        this.team = team;
        me = team.myPe();
        List<Piece> pieces = new ArrayList<>();
        long most = 0;
        for (Neighbour with : neighbours) {
            long owned = with.owned.size();
            long ghosts = with.ghosts.size();
            for (long first = 0; first < Math.max(owned, ghosts); first += PIECE_ELEMENTS) {
                Packed arrived = bufferFor(Math.max(owned, ghosts) - first);
                pieces.add(new Piece(with, first, inPiece(owned - first), inPiece(ghosts - first), arrived));
            }
            most = Math.max(most, Math.max(owned, ghosts));
        }
        byMember = pieces.toArray(Piece[]::new);
        // Those that stay here come last, and are packed while the others travel.
        pieces.sort(Comparator.comparingInt(piece -> piece.with.pe == me ? Integer.MAX_VALUE : piece.round()));
        byRound = pieces.toArray(Piece[]::new);
        leaving = bufferFor(most);
        // A neighbour may begin its next update before this member has ended the last.
        mail = new Pieces(team, "Halo", 2 * (most + Math.ceilDiv(most, PIECE_ELEMENTS)) * Long.BYTES);
    }

    boolean hasBegun() {
        return local != null;
    }

    /** Sends all of an update. */
    void begin(Object local) {
        start(null, local);
        sendThrough(Integer.MAX_VALUE, local);
        mail.flush();
    }

    void end() {
        mail.requireUsable();
        finish(Objects.requireNonNull(local));
    }

    void run(@Nullable Op op, Object local) {
        start(op, local);
        finish(local);
    }

    void destroy() {
        mail.destroy();
    }

    private static int inPiece(long elements) {
        return Math.clamp(elements, 0, PIECE_ELEMENTS);
    }

    private static Packed bufferFor(long elements) {
        return Packed.ofBytes(HEADER_BYTES + inPiece(elements) * Long.BYTES);
    }

    private void start(@Nullable Op op, Object local) {
        mail.requireUsable();
        this.op = op;
        this.local = local;
        call = (op == null ? 0 : 1 + OPS.indexOf(op)) * TYPES.size() + TYPES.indexOf(Element.of(local));
        sent = 0;
    }

    private void finish(Object local) {
        this.local = null;
        for (Piece piece : byRound) {
            // Sending one round ahead hides the latency, and is too little to fill a link.
            sendThrough(piece.round() + 1, local);
            if (piece.with.pe != me) {
                mail.receive(piece.with.pe, piece.arrived);
            }
        }
        for (Piece piece : byMember) {
            int theirs = piece.arrived.bytes()[0];
            if (theirs != call) {
                throw new CollectiveMismatchException("Collective mismatch on " + team + ": PE " + me + " is in "
                        + describe(call) + ", PE " + piece.with.pe + " in " + describe(theirs));
            }
        }
        for (Piece piece : byMember) {
            Cells cells = op == null ? piece.with.ghosts : piece.with.owned;
            int count = op == null ? piece.ghosts : piece.owned;
            packer.unpack(op, local, cells, piece.first, count, piece.arrived, HEADER_BYTES);
        }
    }

    private void sendThrough(int round, Object local) {
        while (sent < byRound.length && (byRound[sent].with.pe == me || byRound[sent].round() <= round)) {
            Piece piece = byRound[sent++];
            Packed out = piece.with.pe == me ? piece.arrived : leaving;
            if (piece.with.pe == me) {
                mail.flush();
            }
            Cells cells = op == null ? piece.with.owned : piece.with.ghosts;
            int count = op == null ? piece.owned : piece.ghosts;
            out.bytes()[0] = (byte) call;
            packer.pack(local, cells, piece.first, count, out, HEADER_BYTES);
            if (piece.with.pe != me) {
                mail.send(
                        piece.with.pe,
                        out,
                        HEADER_BYTES + count * Element.of(local).bytes());
            }
        }
    }

    private static String describe(int call) {
        String array = TYPES.get(call % TYPES.size()) + "[]";
        return call < TYPES.size()
                ? "Halo.update(" + array + ")"
                : "Halo.accumulate(" + OPS.get(call / TYPES.size() - 1) + ", " + array + ")";
    }
}
