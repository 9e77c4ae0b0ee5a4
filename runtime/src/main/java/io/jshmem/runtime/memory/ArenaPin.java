package io.jshmem.runtime.memory;

import io.jshmem.os.NativeAccess;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the arenas of a window from closing. All windows of a JVM share the threads that this takes. A thread can let go
 * only of all its arenas at once, so for every change a new one takes over before the old one ends.
 *
 * <p>Without native calls it holds nothing, and need not: every access then passes the JDK's check of the arena.
 */
final class ArenaPin implements AutoCloseable {
    /** Guarded by itself, as all that it holds is. */
    private static final List<Group> GROUPS = new ArrayList<>();

    private final List<MemorySegment.Scope> scopes;
    private boolean closed;

    /** Throws IllegalStateException if an arena is closed already. */
    ArenaPin(List<MemorySegment> segments) {
        if (!segments.stream().allMatch(segment -> segment.scope().isAlive())) {
            throw new IllegalStateException(PinningThread.CLOSED);
        }
        scopes = new ArrayList<>();
        synchronized (GROUPS) {
            for (MemorySegment segment : segments) {
                if (NativeAccess.isAvailable()
                        && !segment.scope().equals(Arena.global().scope())) {
                    groupFor(segment.scope()).add(segment);
                    scopes.add(segment.scope());
                }
            }
            try {
                GROUPS.forEach(Group::update);
            } catch (RuntimeException | Error e) {
                close();
                throw e;
            }
        }
    }

    /** On return the arenas can be closed, unless another window lies in them. */
    @Override
    public void close() {
        synchronized (GROUPS) {
            if (!closed) {
                closed = true;
                scopes.forEach(scope -> groupFor(scope).remove(scope));
                GROUPS.forEach(Group::update);
                GROUPS.removeIf(group -> group.arenas.isEmpty());
            }
        }
    }

    private static Group groupFor(MemorySegment.Scope scope) {
        Group withRoom = null;
        for (Group group : GROUPS) {
            if (group.arenas.containsKey(scope)) {
                return group;
            }
            if (group.arenas.size() < PinningThread.MOST_SEGMENTS) {
                withRoom = group;
            }
        }
        if (withRoom == null) {
            withRoom = new Group();
            GROUPS.add(withRoom);
        }
        return withRoom;
    }

    /** One segment of an arena, and how many parts of windows lie in that arena. */
    private record Use(MemorySegment sample, int parts) {}

    /** The arenas that one thread holds. */
    private static final class Group {
        final Map<MemorySegment.Scope, Use> arenas = new HashMap<>();
        private @Nullable PinningThread thread;
        private boolean changed;

        void add(MemorySegment segment) {
            changed |= !arenas.containsKey(segment.scope());
            arenas.merge(segment.scope(), new Use(segment, 1), (use, _) -> new Use(use.sample(), use.parts() + 1));
        }

        void remove(MemorySegment.Scope scope) {
            arenas.computeIfPresent(
                    scope, (_, use) -> use.parts() == 1 ? null : new Use(use.sample(), use.parts() - 1));
            changed |= !arenas.containsKey(scope);
        }

        void update() {
            if (!changed) {
                return;
            }
            PinningThread before = thread;
            thread = arenas.isEmpty()
                    ? null
                    : PinningThread.holding(
                            arenas.values().stream().map(Use::sample).toList());
            changed = false;
            if (before != null) {
                before.release();
            }
        }
    }
}
