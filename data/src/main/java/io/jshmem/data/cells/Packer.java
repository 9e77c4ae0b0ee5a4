package io.jshmem.data.cells;

import io.jshmem.Op;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Copies between some cells of an array and packed bytes. A long run of cells is copied in bulk. The places of all others
 * are gathered, and then handled in one tight loop. It makes no garbage, and belongs to one thread.
 */
public final class Packer implements Box.RowAction {
    private static final int SHORTEST_RUN = 16;
    private static final Packed NOTHING = Packed.ofBytes(0);

    private final int[] places = new int[256];
    private int gathered;

    // The copy in progress.
    private boolean packing;
    private @Nullable Op op;
    private Element type = Element.INT;
    private Object array = places;
    private Packed packed = NOTHING;
    private int at;

    /** Copies {@code count} of the cells, from the one numbered {@code first} on, to the bytes from {@code at} on. */
    public void pack(Object array, Cells cells, long first, int count, Packed packed, int at) {
        packing = true;
        op = null;
        copy(array, cells, first, count, packed, at);
    }

    /** The other way. With an operator, it combines each cell with its packed element. */
    public void unpack(@Nullable Op op, Object array, Cells cells, long first, int count, Packed packed, int at) {
        packing = false;
        this.op = op;
        copy(array, cells, first, count, packed, at);
    }

    @Override
    public void row(long place, long step, int count) {
        if (step != 1 || count < SHORTEST_RUN || op != null) {
            gather((int) place, (int) step, count);
            return;
        }
        flush();
        if (packing) {
            MemorySegment.copy(array, (int) place, packed.segment(), type.layout, at, count);
        } else {
            MemorySegment.copy(packed.segment(), type.layout, at, array, (int) place, count);
        }
        at += count * type.bytes();
    }

    private void copy(Object array, Cells cells, long first, int count, Packed packed, int at) {
        type = Element.of(array);
        this.array = array;
        this.packed = packed;
        this.at = at;
        switch (cells) {
            case Box box -> box.forEachRow(first, count, this);
            case Boxes several -> copyBoxes(several, first, count);
            case Slots slots -> copyAt(slots.places(), (int) first, count);
        }
        flush();
        this.array = places;
    }

    private void copyBoxes(Boxes several, long first, int count) {
        for (int i = 0; count > 0; i++) {
            Box box = several.boxes().get(i);
            int taken = Math.clamp(box.size() - first, 0, count);
            box.forEachRow(first, taken, this);
            first = Math.max(0, first - box.size());
            count -= taken;
        }
    }

    private void gather(int place, int step, int count) {
        while (count > 0) {
            int end = gathered + Math.min(count, places.length - gathered);
            for (int i = gathered; i < end; i++, place += step) {
                places[i] = place;
            }
            count -= end - gathered;
            gathered = end;
            if (end == places.length) {
                flush();
            }
        }
    }

    private void flush() {
        if (gathered > 0) {
            copyAt(places, 0, gathered);
            gathered = 0;
        }
    }

    private void copyAt(int[] slots, int from, int count) {
        if (packing) {
            Element.pack(array, slots, from, count, packed.bytes(), at);
        } else if (op == null) {
            Element.unpack(array, slots, from, count, packed.bytes(), at);
        } else {
            Element.combine(op, array, slots, from, count, packed.bytes(), at);
        }
        at += count * type.bytes();
    }
}
