package io.jshmem;

import io.jshmem.memheap.Segment;
import io.jshmem.os.BulkCopy;
import io.jshmem.os.NativeAccess;
import io.jshmem.runtime.memory.Storage;
import io.jshmem.runtime.rma.Stream;
import io.jshmem.spi.Region;
import io.jshmem.spi.spml.Blocks;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A view of one PE's copy of an array; it costs nothing to make. The local side of a transfer is a Java array, a symmetric
 * array or a segment, taken whole.
 *
 * <p>A put returns when its source may be reused, which can be before it has arrived. A get returns with its data, and
 * acquires. The buffer of a non-blocking ({@code Nbi}) form is busy until {@code quiet}.
 *
 * @param <S> the symmetric array's type
 * @param <A> the Java array of its elements
 */
public abstract sealed class RemoteArray<S extends SymmetricArray<S>, A>
        permits RemoteBytes, RemoteShorts, RemoteNumbers {
    /** All of memory, as a constant whose lifetime and rights the JIT need not check. Only {@link #direct} and {@link SymmetricArray#addressOf} lead here. */
    static final MemorySegment ADDRESSES =
            NativeAccess.isAvailable() ? MemorySegment.NULL.reinterpret(Long.MAX_VALUE) : MemorySegment.NULL;

    final SymmetricArray<S> array;
    final int pe;

    /** Null for the default context, which saves the hot path a load and a check. */
    final @Nullable Stream stream;

    RemoteArray(SymmetricArray<S> array, int pe, @Nullable Stream stream) {
        this.array = array;
        this.pe = pe;
        this.stream = stream;
    }

    abstract MemorySegment wrap(A javaArray);

    /** A type's quicker way for the get that gathers issue by the million. False leaves it to the general one. */
    boolean startsGetOfOne(long i, A dst, int index) {
        return false;
    }

    /** The number of elements on that PE; only a window's differs from ours. */
    public final long length() {
        Storage storage = array.storage;
        storage.requireLive();
        if (stream != null) {
            stream.requireOpen();
        }
        return array.isWindow ? array.lengthAt(storage.peer(pe)) : array.length;
    }

    /** That PE's copy, if loads and stores reach it. It dies with the array. This is {@code shmem_ptr}. */
    public final Optional<MemorySegment> mapped() {
        Target whole = reading("mapped", 0, 0);
        Storage storage = array.storage;
        long bytes = length() * array.type.width();
        Optional<MemorySegment> memory = storage.segment().isWindow() || bytes == 0
                ? whole.key().mapped().map(region -> region.asSlice(whole.offset(), bytes))
                : storage.memory().table().translate(array.local, pe);
        return memory.map(storage::lend).map(lent -> storage.region().writable() ? lent : lent.asReadOnly());
    }

    /** Writes {@code src} from index {@code i} on. */
    public final void put(long i, A src) {
        send(i, wrap(src), false);
    }

    /** Writes {@code count} elements of {@code src}, starting at its index {@code from}, from index {@code i} on. */
    public final void put(long i, A src, int from, int count) {
        send(i, LocalSide.range(wrap(src), from, count, array), false);
    }

    /** Writes this PE's copy of {@code src} from index {@code i} on. */
    public final void put(long i, S src) {
        send(i, src, false);
    }

    /** Writes {@code src} from index {@code i} on. */
    public final void put(long i, MemorySegment src) {
        send(i, src, false);
    }

    /** Starts a put. */
    public final void putNbi(long i, A src) {
        send(i, wrap(src), true);
    }

    /** Starts a put of {@code count} elements of {@code src}, starting at its index {@code from}. */
    public final void putNbi(long i, A src, int from, int count) {
        send(i, LocalSide.range(wrap(src), from, count, array), true);
    }

    /** Starts a put. */
    public final void putNbi(long i, S src) {
        send(i, src, true);
    }

    /** Starts a put. */
    public final void putNbi(long i, MemorySegment src) {
        send(i, src, true);
    }

    /** Fills {@code dst} from index {@code i} on. */
    public final void get(long i, A dst) {
        fetch(i, wrap(dst), false);
    }

    /** Fills {@code count} elements of {@code dst}, starting at its index {@code from}, from index {@code i} on. */
    public final void get(long i, A dst, int from, int count) {
        fetch(i, LocalSide.range(wrap(dst), from, count, array), false);
    }

    /** Fills this PE's copy of {@code dst} from index {@code i} on. */
    public final void get(long i, S dst) {
        fetch(i, dst, false);
    }

    /** Fills {@code dst} from index {@code i} on. */
    public final void get(long i, MemorySegment dst) {
        fetch(i, dst, false);
    }

    /** Starts a get. */
    public final void getNbi(long i, A dst) {
        fetch(i, wrap(dst), true);
    }

    /** Starts a get of {@code count} elements into {@code dst}, starting at its index {@code from}. */
    public final void getNbi(long i, A dst, int from, int count) {
        if (count != 1 || !startsGetOfOne(i, dst, from)) {
            fetch(i, LocalSide.range(wrap(dst), from, count, array), true);
        }
    }

    /** Starts a get. */
    public final void getNbi(long i, S dst) {
        fetch(i, dst, true);
    }

    /** Starts a get. */
    public final void getNbi(long i, MemorySegment dst) {
        fetch(i, dst, true);
    }

    /** Writes blocks of {@code src}, the first at index {@code i}. */
    public final void putStrided(long i, A src, Stride s) {
        putStrided(i, wrap(src), s);
    }

    /** Writes blocks of {@code src}, the first at index {@code i}. */
    public final void putStrided(long i, S src, Stride s) {
        try (var _ = src.storage.enter()) {
            putStrided(i, LocalSide.toRead(src, array), s);
        }
    }

    /** Writes blocks of {@code src}, the first at index {@code i}. */
    public final void putStrided(long i, MemorySegment src, Stride s) {
        try (var _ = array.storage.enter()) {
            Target to = writing("putStrided", i, s.extent(s.destStride()));
            LocalSide.requireLength(s.extent(s.sourceStride()), LocalSide.lengthOf(src, array), array);
            if (s.extent(s.destStride()) > 0) {
                MemorySegment spanned = src.asSlice(0, s.extent(s.sourceStride()) * array.type.width());
                Blocks blocks = blocks(s.destStride(), s.sourceStride(), s);
                if (overlaps(to, s.extent(s.destStride()), spanned)) {
                    OverlappingBlocks.put(to, spanned, blocks);
                } else {
                    to.channel().putStrided(to.key(), to.offset(), src, blocks);
                }
            }
        }
    }

    /** Reads blocks into {@code dst}, the first from index {@code i}. */
    public final void getStrided(long i, A dst, Stride s) {
        getStrided(i, wrap(dst), s);
    }

    /** Reads blocks into {@code dst}, the first from index {@code i}. */
    public final void getStrided(long i, S dst, Stride s) {
        LocalSide.write(dst, array, whole -> getStrided(i, whole, s));
    }

    /** Reads blocks into {@code dst}, the first from index {@code i}. */
    public final void getStrided(long i, MemorySegment dst, Stride s) {
        try (var _ = array.storage.enter()) {
            Target from = reading("getStrided", i, s.extent(s.sourceStride()));
            LocalSide.requireLength(s.extent(s.destStride()), LocalSide.roomIn(dst, array), array);
            if (s.extent(s.sourceStride()) > 0) {
                MemorySegment spanned = dst.asSlice(0, s.extent(s.destStride()) * array.type.width());
                Blocks blocks = blocks(s.sourceStride(), s.destStride(), s);
                if (overlaps(from, s.extent(s.sourceStride()), spanned)) {
                    OverlappingBlocks.get(from, spanned, blocks);
                } else {
                    from.channel().getStrided(from.key(), from.offset(), dst, blocks);
                }
            }
        }
    }

    /** Puts, and signals once the data is there. An empty {@code src} still signals. */
    public final void putSignal(long i, A src, Signal s) {
        putSignal(i, wrap(src), s);
    }

    /** Puts, and signals once the data is there. An empty {@code src} still signals. */
    public final void putSignal(long i, S src, Signal s) {
        try (var _ = src.storage.enter()) {
            putSignal(i, LocalSide.toRead(src, array), s);
        }
    }

    /** Puts, and signals once the data is there. An empty {@code src} still signals. */
    public final void putSignal(long i, MemorySegment src, Signal s) {
        try (var _ = array.storage.enter();
                var _ = s.array.storage.enter()) {
            Target to = writing("putSignal", i, LocalSide.lengthOf(src, array));
            s.array.requireSameJob(array.storage.memory());
            Target flag = Target.toWrite(s.array, pe, stream, "a signal", s.index, 1);
            if (s.array.storage.equals(array.storage)
                    && Math.max(to.offset(), flag.offset())
                            < Math.min(to.offset() + src.byteSize(), flag.offset() + Long.BYTES)) {
                throw new IllegalArgumentException(
                        "PE " + array.myPe() + ": the signal's element lies within the data");
            }
            requireApartIfOwn(to, src);
            to.channel().putSignal(to.key(), to.offset(), src, flag.key(), flag.offset(), s.op, s.value);
        }
    }

    /** Starts a put with a signal. */
    public final void putSignalNbi(long i, A src, Signal s) {
        putSignal(i, src, s);
    }

    /** Starts a put with a signal. */
    public final void putSignalNbi(long i, S src, Signal s) {
        putSignal(i, src, s);
    }

    /** Starts a put with a signal. */
    public final void putSignalNbi(long i, MemorySegment src, Signal s) {
        putSignal(i, src, s);
    }

    /** Where loads and stores reach element {@code i}; negative sends a call the slow way. {@link #hold} follows its use. */
    final long direct(long i, int width) {
        return within(array.storage.addresses, i, width);
    }

    final long within(long[] table, long i, int width) {
        return reaches(i, table.length) ? table[pe] + array.offset + i * width : Segment.NOWHERE;
    }

    /** Keeps the array reachable up to here, and through it the addresses that {@link #direct} gave. */
    final void hold() {
        array.hold();
    }

    private @Nullable MemorySegment mappedFrom(long i) {
        var table = array.storage.mapped;
        return reaches(i, table.length) ? table[pe] : null;
    }

    private boolean reaches(long i, int pes) {
        return Long.compareUnsigned(i, array.length) < 0
                && Integer.compareUnsigned(pe, pes) < 0
                && (stream == null || stream.isOpen());
    }

    final Target reading(String operation, long i, long count) {
        return Target.toRead(array, pe, stream, operation, i, count);
    }

    final Target writing(String operation, long i, long count) {
        return Target.toWrite(array, pe, stream, operation, i, count);
    }

    /** For a transfer in pieces, which must be refused before its first byte moves. */
    private void requireReadable(String operation, long i, long count) {
        reading(operation, i, count);
    }

    private void requireWritable(String operation, long i, long count) {
        writing(operation, i, count);
    }

    private void send(long i, SymmetricArray<?> src, boolean later) {
        try (var _ = src.storage.enter()) {
            src.requireSameJob(array.storage.memory());
            if (src.storage.plainReads) {
                send(i, src.local, later);
            } else if (sharesMemoryWith(src)) {
                send(i, LocalSide.toRead(src, array), later);
            } else {
                requireWritable("put", i, src.length);
                src.span()
                        .forEachPiece(
                                0, src.byteSize(), (piece, done) -> send(i + done / src.type.width(), piece, later));
            }
        }
    }

    private void fetch(long i, SymmetricArray<?> dst, boolean later) {
        try (var _ = dst.storage.enter()) {
            dst.requireSameJob(array.storage.memory());
            dst.requireLocallyWritable();
            if (dst.storage.plainReads) {
                fetch(i, dst.local, later);
            } else if (sharesMemoryWith(dst)) {
                LocalSide.write(dst, array, whole -> fetch(i, whole, false));
            } else {
                requireReadable("get", i, dst.length);
                dst.span()
                        .forEachPiece(
                                0, dst.byteSize(), (piece, done) -> fetch(i + done / dst.type.width(), piece, later));
            }
        }
    }

    private void send(long i, MemorySegment src, boolean later) {
        try (var _ = array.storage.enter()) {
            long count = LocalSide.lengthOf(src, array);
            MemorySegment memory = mappedFrom(i);
            if (memory != null && count <= array.length - i && (pe != array.myPe() || !src.isNative())) {
                BulkCopy.copy(src, 0, memory, array.offset + i * array.type.width(), src.byteSize());
                return;
            }
            Target to = writing("put", i, count);
            requireApartIfOwn(to, src);
            if (count > 0 && later) {
                to.channel().putNbi(to.key(), to.offset(), src);
            } else if (count > 0) {
                to.channel().put(to.key(), to.offset(), src);
            }
        }
    }

    private void fetch(long i, MemorySegment dst, boolean later) {
        try (var _ = array.storage.enter()) {
            long count = LocalSide.roomIn(dst, array);
            MemorySegment memory = mappedFrom(i);
            if (memory != null && count <= array.length - i && (pe != array.myPe() || !dst.isNative())) {
                BulkCopy.copy(memory, array.offset + i * array.type.width(), dst, 0, dst.byteSize());
                VarHandle.acquireFence();
                return;
            }
            Target from = reading("get", i, count);
            requireApartIfOwn(from, dst);
            if (count > 0 && later) {
                from.channel().getNbi(from.key(), from.offset(), dst);
            } else if (count > 0) {
                from.channel().get(from.key(), from.offset(), dst);
            }
        }
    }

    /** Piece by piece, a transfer within this PE's windows could overwrite what it has yet to read. */
    private boolean sharesMemoryWith(SymmetricArray<?> buffer) {
        return pe == array.myPe()
                && (array.span().overlaps(buffer.span()) || array.span().aliases(buffer.span()));
    }

    /** For a copy. A mapped neighbour's memory is copied in one step, which is right however it overlaps. */
    private void requireApartIfOwn(Target target, MemorySegment buffer) {
        if (pe == array.myPe()) {
            requireApart(target, buffer);
        }
    }

    final void requireApart(Target target, MemorySegment buffer) {
        if (!buffer.isNative()) {
            return;
        }
        forEachPieceInReach(target, buffer.byteSize(), (piece, done) -> {
            if (piece.address() != buffer.address() + done
                    && piece.asOverlappingSlice(buffer).isPresent()) {
                throw new IllegalArgumentException("PE " + array.myPe()
                        + ": the local buffer partly overlaps the range of " + array + "; copy it first");
            }
        });
    }

    private boolean overlaps(Target target, long count, MemorySegment buffer) {
        boolean[] found = {false};
        if (buffer.isNative()) {
            forEachPieceInReach(
                    target,
                    count * array.type.width(),
                    (piece, _) -> found[0] |= piece.asOverlappingSlice(buffer).isPresent());
        }
        return found[0];
    }

    /** Only what loads and stores reach can be a local buffer too: our own copy, or one that {@link #mapped} gave. */
    private void forEachPieceInReach(Target target, long bytes, Region.PieceConsumer consumer) {
        MemorySegment memory = target.key().memory();
        if (memory != null) {
            consumer.accept(memory.asSlice(target.offset(), bytes), 0);
        } else if (pe == array.myPe()) {
            array.storage.region().forEachPiece(target.offset(), bytes, consumer);
        }
    }

    private Blocks blocks(long remoteStride, long localStride, Stride s) {
        long width = array.type.width();
        return s.blocks() == 1 || (remoteStride == s.blockLength() && localStride == s.blockLength())
                ? new Blocks(0, 0, s.blockLength() * s.blocks() * width, 1)
                : new Blocks(remoteStride * width, localStride * width, s.blockLength() * width, s.blocks());
    }
}
