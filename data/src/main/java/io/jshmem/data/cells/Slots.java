package io.jshmem.data.cells;

/** The elements at these places. */
@SuppressWarnings("ArrayRecordComponent")
public record Slots(int[] places) implements Cells {
    @Override
    public long size() {
        return places.length;
    }
}
