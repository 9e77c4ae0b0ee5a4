package io.jshmem.data;

import io.jshmem.data.BlockGrid.Axis;
import io.jshmem.data.HaloExchange.Neighbour;
import io.jshmem.data.cells.Box;
import io.jshmem.data.cells.Boxes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Plans a grid's halo without any communication. Along one axis, a block with its ghosts falls into <i>spans</i>, each of
 * which is a copy of one block's cells. One span for each axis makes a box. A ghost's holder and its owner both go through
 * the holder's spans in the same order, so their lists of boxes match.
 */
final class GridGhosts {
    /**
     * @param held where the span starts for its holder, which is not wrapped
     * @param owned where it starts in the grid
     */
    private record Span(int holder, int owner, long held, long owned, long size, boolean isGhost) {}

    private final BlockGrid grid;
    private final int mostGhostAxes;
    private final boolean asHolder;
    private final List<List<Span>> spansByAxis = new ArrayList<>();
    private final Map<Integer, List<Box>> boxesByPe = new TreeMap<>();
    private final long[] from;
    private final long[] sizes;

    private GridGhosts(BlockGrid grid, boolean facesOnly, boolean asHolder) {
        this.grid = grid;
        this.asHolder = asHolder;
        int[] mine = grid.placesOf(grid.team().myPe());
        mostGhostAxes = facesOnly ? 1 : mine.length;
        from = new long[mine.length];
        sizes = new long[mine.length];
        for (int a = 0; a < mine.length; a++) {
            Axis axis = grid.axes().get(a);
            List<Span> spans = new ArrayList<>();
            for (int holder = 0; holder < axis.members(); holder++) {
                for (Span span : spansOf(axis, holder)) {
                    if ((asHolder ? span.holder : span.owner) == mine[a]) {
                        spans.add(span);
                    }
                }
            }
            spansByAxis.add(spans);
        }
        addBoxes(0, 0, 0);
    }

    /** In the members' order. This member is among them where a periodic axis leads back to it. */
    static List<Neighbour> neighbours(BlockGrid grid, boolean facesOnly) {
        Map<Integer, List<Box>> ghosts = new GridGhosts(grid, facesOnly, true).boxesByPe;
        Map<Integer, List<Box>> owned = new GridGhosts(grid, facesOnly, false).boxesByPe;
        SortedSet<Integer> pes = new TreeSet<>(ghosts.keySet());
        pes.addAll(owned.keySet());
        return pes.stream()
                .map(pe -> new Neighbour(
                        pe,
                        new Boxes(owned.getOrDefault(pe, List.of())),
                        new Boxes(ghosts.getOrDefault(pe, List.of()))))
                .toList();
    }

    private static List<Span> spansOf(Axis axis, int holder) {
        List<Span> spans = new ArrayList<>();
        if (axis.count(holder) > 0) {
            long start = axis.start(holder);
            long at = start - axis.ghosts();
            long end = start + axis.count(holder) + axis.ghosts();
            if (!axis.periodic()) {
                at = Math.max(at, 0);
                end = Math.min(end, axis.cells());
            }
            while (at < end) {
                int cell = Math.floorMod(at, axis.cells());
                int owner = axis.placeOf(cell);
                long size = Math.min(end - at, axis.start(owner) + axis.count(owner) - cell);
                spans.add(new Span(holder, owner, at, cell, size, at != start));
                at += size;
            }
        }
        return spans;
    }

    /** Goes through all choices of a span for this axis and the later ones. */
    private void addBoxes(int axis, int pe, int ghostAxes) {
        if (axis == from.length) {
            if (ghostAxes > 0) {
                boxesByPe.computeIfAbsent(pe, _ -> new ArrayList<>()).add(grid.localBox(from, sizes));
            }
            return;
        }
        for (Span span : spansByAxis.get(axis)) {
            if (!span.isGhost || ghostAxes < mostGhostAxes) {
                from[axis] = asHolder ? span.held : span.owned;
                sizes[axis] = span.size;
                int other = pe * grid.axes().get(axis).members() + (asHolder ? span.owner : span.holder);
                addBoxes(axis + 1, other, ghostAxes + (span.isGhost ? 1 : 0));
            }
        }
    }
}
