package io.jshmem;

/**
 * The two teams that {@link Team#split2d} puts a PE in.
 *
 * @param row the members with the same {@code pe / xRange}
 * @param column the members with the same {@code pe % xRange}
 */
public record Grid(Team row, Team column) {}
