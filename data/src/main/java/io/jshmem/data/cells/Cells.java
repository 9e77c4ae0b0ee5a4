package io.jshmem.data.cells;

/** Some elements of an array, in an order. */
public sealed interface Cells permits Box, Boxes, Slots {
    long size();
}
