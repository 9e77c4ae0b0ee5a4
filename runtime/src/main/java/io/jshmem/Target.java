package io.jshmem;

import io.jshmem.memheap.PeerKey;
import io.jshmem.runtime.rma.PeerChannel;
import io.jshmem.runtime.rma.Stream;
import io.jshmem.spi.spml.AtomicOp;
import java.lang.foreign.MemorySegment;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A checked range of one PE's copy of an array, for every operation that is no plain load or store. The static methods are
 * the scalar operations' slow path; they take a view's fields, since a view that is passed on must be allocated.
 *
 * @param offset in bytes, within the key's region
 */
record Target(Stream stream, PeerChannel channel, PeerKey key, long offset) {
    static Target toRead(
            SymmetricArray<?> array, int pe, @Nullable Stream given, String operation, long i, long count) {
        PeerKey key = checkedKey(array, pe, operation, i, count);
        Stream stream = streamOf(array, given);
        PeerChannel channel = stream.channel();
        // An empty slice may start beyond the end of a shorter peer's window.
        return new Target(stream, channel, key, Math.min(array.offset + i * array.type.width(), key.byteSize()));
    }

    static Target toWrite(
            SymmetricArray<?> array, int pe, @Nullable Stream given, String operation, long i, long count) {
        Target target = toRead(array, pe, given, operation, i, count);
        array.requireRemotelyWritable(operation);
        return target;
    }

    static long load(SymmetricArray<?> array, int pe, @Nullable Stream stream, long i) {
        try (var _ = array.storage.enter()) {
            Target from = toRead(array, pe, stream, "get", i, 1);
            MemorySegment element = oneElement(array);
            from.channel.get(from.key, from.offset, element);
            return array.type.load(element, 0);
        }
    }

    static void loadLater(
            SymmetricArray<?> array, int pe, @Nullable Stream stream, long i, Object javaArray, int index) {
        try (var _ = array.storage.enter()) {
            PeerKey key = checkedKey(array, pe, "get", i, 1);
            streamOf(array, stream).channel().getWordNbi(key, array.offset + i * Long.BYTES, javaArray, index);
        }
    }

    static void store(SymmetricArray<?> array, int pe, @Nullable Stream stream, long i, long bits) {
        try (var _ = array.storage.enter()) {
            Target to = toWrite(array, pe, stream, "put", i, 1);
            MemorySegment element = oneElement(array);
            array.type.store(element, 0, bits);
            to.channel.put(to.key, to.offset, element);
        }
    }

    static long atomic(
            SymmetricArray<?> array,
            int pe,
            @Nullable Stream stream,
            long i,
            AtomicOp op,
            long operand,
            long comparand) {
        try (var _ = array.storage.enter()) {
            Target at = toUpdate(array, pe, stream, i, op);
            return at.channel.atomic(at.key, at.offset, op, array.type.width(), operand, comparand);
        }
    }

    static void post(SymmetricArray<?> array, int pe, @Nullable Stream stream, long i, AtomicOp op, long operand) {
        try (var _ = array.storage.enter()) {
            PeerKey key = keyToUpdate(array, pe, i);
            int width = array.type.width();
            streamOf(array, stream).channel().post(key, array.offset + i * width, op, width, operand);
        }
    }

    static long addFloating(
            SymmetricArray<?> array, int pe, @Nullable Stream stream, long i, long bits, boolean fetch) {
        try (var _ = array.storage.enter()) {
            PeerKey key = keyToUpdate(array, pe, i);
            PeerChannel channel = streamOf(array, stream).channel();
            long offset = array.offset + i * array.type.width();
            if (!fetch) {
                channel.addFloatingNbi(key, offset, array.type.arithmetic(), bits, null);
                return 0;
            }
            return channel.addFloating(key, offset, array.type.arithmetic(), bits);
        }
    }

    static <T> Pending<T> start(
            RemoteArray<?, ?> view, long i, AtomicOp op, long operand, long comparand, LongFunction<T> decode) {
        try (var _ = view.array.storage.enter()) {
            SymmetricArray<?> array = view.array;
            Target at = toUpdate(array, view.pe, view.stream, i, op);
            Pending<T> pending = new Pending<>(at.stream, decode);
            if (op == AtomicOp.ADD && array.type.arithmetic().isFloating()) {
                at.channel.addFloatingNbi(at.key, at.offset, array.type.arithmetic(), operand, pending::complete);
            } else {
                at.channel.atomicNbi(at.key, at.offset, op, array.type.width(), operand, comparand, pending::complete);
            }
            return pending;
        }
    }

    private static PeerKey checkedKey(SymmetricArray<?> array, int pe, String operation, long i, long count) {
        array.storage.requireLive();
        PeerKey key = array.storage.peer(pe);
        array.requireRange(operation, pe, i, count, array.lengthAt(key));
        return key;
    }

    /** For the updates that come by the million, and must not make a {@code Target} each. */
    private static PeerKey keyToUpdate(SymmetricArray<?> array, int pe, long i) {
        PeerKey key = checkedKey(array, pe, "an atomic update", i, 1);
        array.requireRemotelyWritable("an atomic update");
        return key;
    }

    private static Stream streamOf(SymmetricArray<?> array, @Nullable Stream given) {
        return given != null ? given : array.storage.memory().streams().defaultStream();
    }

    private static Target toUpdate(SymmetricArray<?> array, int pe, @Nullable Stream stream, long i, AtomicOp op) {
        return op == AtomicOp.READ
                ? toRead(array, pe, stream, "an atomic read", i, 1)
                : toWrite(array, pe, stream, "an atomic update", i, 1);
    }

    private static MemorySegment oneElement(SymmetricArray<?> array) {
        return MemorySegment.ofArray(new long[1]).asSlice(0, array.type.width());
    }
}
