package io.jshmem.it.matrix;

import io.jshmem.Shmem;
import io.jshmem.Team;
import java.util.List;
import java.util.function.Consumer;

/** A team with a source and a destination array, for cases that call collectives back to back with no sync between. */
record CollectiveBuffers(Team team, Element element, TypedArray source, TypedArray dest) {
    static final long UNTOUCHED = 77;

    /** Tries every element type on the world. */
    static void forEveryType(Shmem shmem, int length, Consumer<CollectiveBuffers> trial) {
        forTypes(shmem, shmem.world(), List.of(Element.values()), length, trial);
    }

    /** Tries one element type on the world, and one on two teams at once: the odd and the even PEs, reversed. */
    static void onWorldAndHalves(Shmem shmem, int length, Consumer<CollectiveBuffers> trial) {
        forTypes(shmem, shmem.world(), List.of(Element.DOUBLES), length, trial);
        Team reversed =
                shmem.world().splitStrided(shmem.nPes() - 1, -1, shmem.nPes()).orElseThrow();
        var grid = reversed.split2d(2);
        forTypes(shmem, grid.column(), List.of(Element.INTS), length, trial);
        List.of(grid.row(), grid.column(), reversed).forEach(Team::destroy);
    }

    static void forTypes(
            Shmem shmem, Team team, List<Element> elements, int length, Consumer<CollectiveBuffers> trial) {
        for (Element element : elements) {
            TypedArray source = element.allocate(shmem, length + 3L);
            TypedArray dest = element.allocate(shmem, length + 2L);
            trial.accept(new CollectiveBuffers(team, element, source, dest));
            source.free();
            dest.free();
        }
    }

    /** A slice that holds {@code values}, at an odd index. */
    Object sourceOf(long[] values) {
        TypedArray slice = source.slice(3, values.length);
        slice.write(values);
        return slice.handle();
    }

    /** A slice that is {@link #UNTOUCHED}, as is the element on each side of it. */
    Object destOf(int length) {
        dest.slice(0, length + 2L).fill(UNTOUCHED);
        return dest.slice(1, length).handle();
    }

    Object call(String collective, Object... arguments) {
        return Calls.call(team, collective, arguments);
    }

    /** Checks the last {@link #destOf} and the element on each side of it. */
    void assertDest(long[] expected, String what) {
        long[] framed = Values.overlaid(Values.repeated(UNTOUCHED, expected.length + 2), 1, expected);
        dest.slice(0, framed.length).assertHolds(framed, what + " on a team of " + team.nPes());
    }

    void assertSource(long[] expected, String what) {
        source.slice(3, expected.length).assertHolds(expected, "source of " + what);
    }
}
