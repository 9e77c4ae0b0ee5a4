package io.jshmem.spml.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spml.common.LocalMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Takes the replies to one call, on whichever thread reads them, and keeps a failure for the thread that asked. */
abstract class Fetch {
    private final AtomicReference<@Nullable RuntimeException> failure;

    private Fetch(AtomicReference<@Nullable RuntimeException> failure) {
        this.failure = failure;
    }

    /** {@code position} is the one that came with the request. */
    final void arrived(Buffer in, int at, int length, long position) {
        try {
            store(in, at, length, position);
        } catch (RuntimeException | InternalError e) {
            failed(LocalMemory.cannotStore(e));
        }
    }

    final void failed(RuntimeException cause) {
        failure.compareAndSet(null, cause);
    }

    /** Throws a failure, once. */
    static void check(AtomicReference<@Nullable RuntimeException> failure) {
        RuntimeException cause = failure.get() == null ? null : failure.getAndSet(null);
        if (cause != null) {
            throw cause;
        }
    }

    final void check() {
        check(failure);
    }

    abstract void store(Buffer in, int at, int length, long position);

    /** The old value of one word. */
    static final class Word extends Fetch {
        private final @Nullable LongConsumer consumer;
        long value;

        Word(AtomicReference<@Nullable RuntimeException> failure, @Nullable LongConsumer consumer) {
            super(failure);
            this.consumer = consumer;
        }

        @Override
        void store(Buffer in, int at, int length, long position) {
            value = length == Long.BYTES ? in.bytes.getLong(at) : in.bytes.getInt(at);
            if (consumer != null) {
                consumer.accept(value);
            }
        }
    }

    /** Bytes for the program's buffer. If that is confined, other threads set them aside for its owner to copy. */
    static final class Bytes extends Fetch {
        private final MemorySegment destination;
        private @Nullable List<Piece> setAside;
        private boolean cancelled;

        private record Piece(MemorySegment bytes, long position) {}

        Bytes(AtomicReference<@Nullable RuntimeException> failure, MemorySegment destination) {
            super(failure);
            this.destination = destination;
        }

        @Override
        synchronized void store(Buffer in, int at, int length, long position) {
            if (cancelled) {
                return;
            }
            if (destination.isAccessibleBy(Thread.currentThread())) {
                MemorySegment.copy(in.memory, JAVA_BYTE, at, destination, JAVA_BYTE, position, length);
                return;
            }
            byte[] copy = new byte[length];
            in.bytes.get(at, copy);
            if (setAside == null) {
                setAside = new ArrayList<>();
            }
            setAside.add(new Piece(MemorySegment.ofArray(copy), position));
        }

        /** For the thread that asked. */
        synchronized void copySetAside() {
            if (setAside != null) {
                for (Piece piece : setAside) {
                    MemorySegment.copy(
                            piece.bytes, JAVA_BYTE, 0, destination, JAVA_BYTE, piece.position, piece.bytes.byteSize());
                }
                setAside = null;
            }
        }

        /** Drops what arrives from now on, since the call has ended with an exception. */
        synchronized void cancel() {
            cancelled = true;
        }
    }
}
