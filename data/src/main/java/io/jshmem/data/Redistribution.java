package io.jshmem.data;

import io.jshmem.Team;
import io.jshmem.data.BlockGrid.Axis;
import io.jshmem.data.cells.Box;
import io.jshmem.data.cells.Element;
import io.jshmem.data.cells.Packed;
import io.jshmem.data.cells.Packer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A plan for moving an array from one cut of a grid to another: the transpose of a parallel FFT, or a gathering. The axes
 * keep their order. It serves any number of arrays, and belongs to the thread that made it.
 *
 * {@snippet :
 * BlockGrid planes = BlockGrid.of(team, 64, 64, 64).split(0, 1, 1);
 * BlockGrid pencils = planes.split(1, 0, 1);
 * Redistribution.of(planes, pencils).apply(byPlane, byPencil);
 * }
 */
public final class Redistribution {
    /** A piece stays in the cache between its copies. */
    private static final int PIECE_BYTES = 1 << 16;

    /** One turn of the exchange: the source's cells that go to one member, and the dest's that come from another. */
    private record Turn(int target, Box sent, int origin, Box received) {}

    private final BlockGrid from;
    private final BlockGrid to;
    private final int me;
    private final Turn[] turns;
    private final Pieces mail;
    private final Packer packer = new Packer();
    private final Packed piece;

    /** For each type of element. */
    private final List<String> applyCalls;

    private Redistribution(BlockGrid from, BlockGrid to, String plan) {
        this.from = from;
        this.to = to;
        Team team = from.team();
        me = team.myPe();
        List<Turn> busy = new ArrayList<>();
        for (int step = 0; step < team.nPes(); step++) {
            int target = (me + step) % team.nPes();
            int origin = Math.floorMod(me - step, team.nPes());
            Turn turn = new Turn(target, shared(from, to, target), origin, shared(to, from, origin));
            if (turn.sent.size() > 0 || turn.received.size() > 0) {
                busy.add(turn);
            }
        }
        turns = busy.toArray(Turn[]::new);
        piece = Packed.ofBytes((int) Math.min(PIECE_BYTES, (long) Math.max(from.length(), to.length()) * Long.BYTES));
        mail = new Pieces(team, "Redistribution", 2 * PIECE_BYTES);
        applyCalls = Arrays.stream(Element.values())
                .map(type -> "Redistribution.apply(" + type + "[]) from the " + plan)
                .toList();
    }

    /**
     * Collective.
     *
     * @throws IllegalArgumentException if the grids differ in their team or their shape
     */
    public static Redistribution of(BlockGrid from, BlockGrid to) {
        String plan = from + " to the " + to;
        Agreement call = new Agreement(from.team(), "Redistribution.of(" + plan + ")");
        call.run(() -> {
            if (!from.team().equals(to.team()) || !Arrays.equals(from.shape(), to.shape())) {
                throw new IllegalArgumentException(call.prefix() + "the grids must have one team and one shape");
            }
        });
        return new Redistribution(from, to, plan);
    }

    /** Collective. Copies each cell from its place in a source to that in another array. Ghosts are left out. */
    public void apply(double[] source, double[] dest) {
        move(Element.DOUBLE, source, dest);
    }

    /** Collective. Copies each cell from its place in a source to that in another array. Ghosts are left out. */
    public void apply(float[] source, float[] dest) {
        move(Element.FLOAT, source, dest);
    }

    /** Collective. Copies each cell from its place in a source to that in another array. Ghosts are left out. */
    public void apply(long[] source, long[] dest) {
        move(Element.LONG, source, dest);
    }

    /** Collective. Copies each cell from its place in a source to that in another array. Ghosts are left out. */
    public void apply(int[] source, int[] dest) {
        move(Element.INT, source, dest);
    }

    /** Collective. Ends the plan. */
    public void destroy() {
        mail.destroy();
    }

    /** The cells of this member's block in one grid that a member has in the other. */
    private static Box shared(BlockGrid mine, BlockGrid other, int pe) {
        int[] places = other.placesOf(pe);
        long[] starts = new long[places.length];
        long[] sizes = new long[places.length];
        for (int a = 0; a < places.length; a++) {
            Axis axis = other.axes().get(a);
            starts[a] = Math.max(mine.start(a), axis.start(places[a]));
            int end = Math.min(mine.start(a) + mine.count(a), axis.start(places[a]) + axis.count(places[a]));
            sizes[a] = Math.max(0, end - starts[a]);
        }
        return mine.localBox(starts, sizes);
    }

    @SuppressWarnings("EnumOrdinal")
    private void move(Element type, Object source, Object dest) {
        mail.requireUsable();
        from.team().together(applyCalls.get(type.ordinal()), () -> {
            from.requireRoom("Redistribution.apply", "the source", source);
            to.requireRoom("Redistribution.apply", "the dest", dest);
            if (source.equals(dest)) {
                throw new IllegalArgumentException(Agreement.who(from.team())
                        + "Redistribution.apply: the source and the dest are one array. Give two.");
            }
            return true;
        });
        int perPiece = PIECE_BYTES / type.bytes();
        for (Turn turn : turns) {
            for (long first = 0; first < Math.max(turn.sent.size(), turn.received.size()); first += perPiece) {
                int leaving = Math.clamp(turn.sent.size() - first, 0, perPiece);
                int arriving = Math.clamp(turn.received.size() - first, 0, perPiece);
                packer.pack(source, turn.sent, first, leaving, piece, 0);
                if (leaving > 0 && turn.target != me) {
                    mail.send(turn.target, piece, leaving * type.bytes());
                }
                if (arriving > 0 && turn.origin != me) {
                    mail.receive(turn.origin, piece);
                }
                packer.unpack(null, dest, turn.received, first, arriving, piece, 0);
            }
        }
        mail.flush();
    }
}
