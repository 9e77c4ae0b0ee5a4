package io.jshmem;

import io.jshmem.runtime.collective.Collects;
import io.jshmem.runtime.collective.Exchanges;
import io.jshmem.runtime.collective.Operand;
import io.jshmem.runtime.collective.Reduction;
import io.jshmem.runtime.collective.Reductions;
import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.team.TeamState;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A team's collectives on buffers that only their owner can reach: Java arrays of some {@code type}, and segments, which
 * count in bytes. It checks the arguments, and the runtime does the rest.
 */
record LocalCollectives(
        Team team, TeamState state, BufferRules rules, Exchanges exchanges, Collects collects, Reductions reductions) {
    void broadcast(Element type, Object inPlace, int root) {
        Runnable check = () -> {
            team.requireMember(root);
            requireUsable("broadcast", inPlace, root != state.members().myRank());
        };
        try (var _ = state.enter(() -> "broadcast(" + describe(type, inPlace) + ", " + root + ")", check)) {
            Operand both = operand(type, inPlace);
            exchanges.broadcast(both, both, root);
        }
    }

    long collect(Element type, Object dest, Object src) {
        try (var _ = state.enter(call("collect", type, dest, src), () -> requireUsable("collect", dest, src))) {
            return collects.collect(operand(type, dest), operand(type, src), within(dest, src));
        }
    }

    void allToAll(Element type, Object dest, Object src) {
        Runnable check = () -> {
            requireUsable("allToAll", dest, src);
            rules.requireSameLength("allToAll", lengthOf(dest), lengthOf(src));
            rules.requireEvenBlocks(lengthOf(src));
            if (within(dest, src) != Collects.APART && within(dest, src) != 0) {
                throw rules.refuse("allToAll", "dest and src partly overlap; they must be the same or apart");
            }
        };
        try (var _ = state.enter(call("allToAll", type, dest, src), check)) {
            exchanges.allToAll(operand(type, dest), operand(type, src), within(dest, src) == 0);
        }
    }

    int[] allToAllV(Element type, Object dest, Object src, int[] counts) {
        long[] received = allToAllV(
                type, dest, src, () -> Arrays.stream(counts).asLongStream().toArray());
        return Arrays.stream(received).mapToInt(count -> (int) count).toArray();
    }

    long[] allToAllV(Element type, Object dest, Object src, Supplier<long[]> counts) {
        try (var _ = state.begin(call("allToAllV", type, dest, src))) {
            long[] checked = state.voting().checked(() -> {
                requireUsable("allToAllV", dest, src);
                if (within(dest, src) != Collects.APART) {
                    throw rules.refuse("allToAllV", "dest and src overlap; it cannot work in place");
                }
                return rules.requireCounts(lengthOf(src), counts.get());
            });
            return exchanges.allToAllV(operand(type, dest), operand(type, src), checked);
        }
    }

    void allReduce(Op op, Element type, Object inPlace) {
        try (var _ = state.begin(() -> "allReduce(" + op + ", " + describe(type, inPlace) + ")")) {
            if (inPlace == null) {
                throw state.voting().reject(new NullPointerException("inPlace"));
            }
            Reduction reduction = team.reduction(op, type, lengthOf(inPlace));
            Operand both = Operand.of(inPlace, type);
            reductions.allReduce(reduction, both, both);
        }
    }

    private void requireUsable(String method, Object dest, Object src) {
        requireUsable(method, dest, true);
        requireUsable(method, src, false);
    }

    private void requireUsable(String method, Object buffer, boolean written) {
        if (Objects.requireNonNull(buffer, written ? "dest" : "src") instanceof MemorySegment segment) {
            LocalSide.requireAccessible(segment, rules.myPe());
            if (written && segment.isReadOnly()) {
                throw rules.refuse(method, "the segment to write to is read-only");
            }
        }
    }

    /** As {@link Collects#collect} takes it. */
    @SuppressWarnings("ReferenceEquality") // Arrays have no other.
    private static long within(Object dest, Object src) {
        if (!(dest instanceof MemorySegment all && src instanceof MemorySegment part)) {
            return dest == src && lengthOf(src) > 0 ? 0 : Collects.APART;
        }
        long overlap = part.asOverlappingSlice(all).map(MemorySegment::byteSize).orElse(0L);
        return overlap == 0
                ? Collects.APART
                : overlap == part.byteSize() ? part.address() - all.address() : Collects.ASTRIDE;
    }

    private static Operand operand(Element type, Object buffer) {
        return type == Element.BYTE ? Operand.of((MemorySegment) buffer) : Operand.of(buffer, type);
    }

    private static long lengthOf(Object buffer) {
        return buffer.getClass().isArray() ? Array.getLength(buffer) : ((MemorySegment) buffer).byteSize();
    }

    private static Supplier<String> call(String method, Element type, Object dest, Object src) {
        return () -> method + "(" + describe(type, dest) + ", " + describe(type, src) + ")";
    }

    private static String describe(Element type, @Nullable Object buffer) {
        return buffer == null
                ? "null"
                : type == Element.BYTE
                        ? "a segment of " + lengthOf(buffer) + " bytes"
                        : type.name().toLowerCase(Locale.ROOT) + "[" + lengthOf(buffer) + "]";
    }
}
