package io.jshmem.data.cells;

import java.util.List;

/** The elements of several boxes, one after another. */
public record Boxes(List<Box> boxes) implements Cells {
    @Override
    public long size() {
        return boxes.stream().mapToLong(Box::size).sum();
    }
}
