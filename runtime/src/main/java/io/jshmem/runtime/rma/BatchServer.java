package io.jshmem.runtime.rma;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.memheap.SegmentTable;
import io.jshmem.os.MemoryFaults;
import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.spi.Region;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.NumberType;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Applies peers' batches to this PE's memory, with the CPU's atomics. One thread at a time calls it. */
final class BatchServer {
    private static final VarHandle LONG = JAVA_LONG.varHandle();

    private static final int TOUCHED_AT_ONCE = 64;

    private final Links links;
    private final SegmentTable table;
    private final int load;
    private final long[] offsets = new long[TOUCHED_AT_ONCE];
    private final BitSet refused = new BitSet();
    private String reason = "";
    private byte[] request = {};
    private byte[] reply = {};

    /** Where the next request starts, and where its result goes. */
    private int next;

    private int replyFill;
    private int touchedUpTo;

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads.
    private long touched;

    private @Nullable Region region;

    /** The memory of a heap segment, which is writable and in one part, and so needs no look at each request. */
    private @Nullable MemorySegment whole;

    BatchServer(Links links, SegmentTable table, int load) {
        this.links = links;
        this.table = table;
        this.load = load;
    }

    void serve(Parcel batch) {
        if (reply.length == 0) {
            reply = new byte[load + Links.HEADER_ROOM];
        }
        request = batch.bytes;
        next = 0;
        touchedUpTo = 0;
        replyFill = 0;
        for (int number = 0; next < batch.length; ) {
            if (next >= touchedUpTo) {
                touchAhead(batch.length);
            }
            long word = takeWord();
            if (BatchFormat.code(word) == BatchFormat.REGION) {
                select(table.region(BatchFormat.offset(word)));
                continue;
            }
            try {
                apply(word);
            } catch (IndexOutOfBoundsException | IllegalStateException | IllegalArgumentException e) {
                refuse(number, String.valueOf(e.getMessage()));
            } catch (InternalError fault) {
                refuse(number, "its window lies in a file that was cut, or whose disk is full");
            }
            number++;
        }
        // As after a quiet on mapped memory, no later load may pass these stores.
        VarHandle.fullFence();
        select(null);
        links.send(batch.sender, Parcel.REPLY, reply, refused.isEmpty() ? replyFill : appendRefusals());
    }

    /**
     * An atomic waits for its cache line before the next can ask for its own. Plain loads wait side by side, so they fetch
     * the lines of the coming requests first.
     */
    private void touchAhead(int end) {
        MemorySegment memory = whole;
        if (memory == null) {
            return;
        }
        int at = next;
        int count = 0;
        for (; count < offsets.length && at < end; count++) {
            long word = ParcelBytes.getLong(request, at);
            int bytes = BatchFormat.bytesIfShort(word);
            if (bytes == 0 || BatchFormat.offset(word) >= memory.byteSize()) {
                break;
            }
            offsets[count] = BatchFormat.offset(word);
            at += bytes;
        }
        touched = touch(memory, offsets, count);
        touchedUpTo = at;
    }

    /** The fewer instructions lie between two loads, the more of them the processor has under way. */
    private static long touch(MemorySegment memory, long[] offsets, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += memory.get(JAVA_BYTE, offsets[i]);
        }
        return sum;
    }

    private void select(@Nullable Region selected) {
        region = selected;
        whole = selected != null && selected.backing().isPresent()
                ? selected.parts().getFirst()
                : null;
    }

    /** Each case moves past its operands and its result before it touches memory, which may throw. */
    private void apply(long word) {
        int detail = BatchFormat.detail(word);
        long offset = BatchFormat.offset(word);
        switch (BatchFormat.code(word)) {
            case BatchFormat.ATOMIC -> atomic(offset, detail);
            case BatchFormat.GET -> get(offset, takeResult(detail), detail);
            case BatchFormat.PUT -> put(offset, take(detail), detail);
            case BatchFormat.PUT_STRIDED -> strided(true, offset, detail);
            case BatchFormat.GET_STRIDED -> strided(false, offset, detail);
            case BatchFormat.ACCUMULATE -> accumulate(offset, detail);
            case BatchFormat.ACCUMULATE_ONE -> accumulateOne(offset, detail);
            default -> compareSwap(offset, BatchFormat.type(detail));
        }
        if (whole == null) {
            MemoryFaults.raisePending();
        }
    }

    private void atomic(long offset, int detail) {
        AtomicOp op = BatchFormat.atomicOp(detail);
        int width = BatchFormat.width(detail);
        long operand = takeWord();
        long comparand = op == AtomicOp.COMPARE_SWAP ? takeWord() : 0;
        int resultAt = BatchFormat.fetches(detail) ? takeResult(Long.BYTES) : -1;
        MemorySegment memory = whole;
        long old = memory != null
                ? CpuAtomics.apply(memory, offset, op, width, operand, comparand)
                : CpuAtomics.apply(window(op != AtomicOp.READ).slice(offset, width), 0, op, width, operand, comparand);
        if (resultAt >= 0) {
            ParcelBytes.putLong(reply, resultAt, old);
        }
    }

    private void accumulateOne(long offset, int detail) {
        NumberType type = BatchFormat.type(detail);
        AccumulateOp op = BatchFormat.accumulateOp(detail);
        long operand = takeWord();
        int resultAt = BatchFormat.fetches(detail) ? takeResult(Long.BYTES) : -1;
        MemorySegment memory = whole;
        long old = memory != null
                ? CpuAtomics.accumulate(memory, offset, type, op, operand)
                : CpuAtomics.accumulate(window(true).slice(offset, type.width()), 0, type, op, operand);
        if (resultAt >= 0) {
            ParcelBytes.putLong(reply, resultAt, old);
        }
    }

    private void get(long offset, int resultAt, int length) {
        MemorySegment memory = whole;
        if (memory != null && length == Long.BYTES) {
            ParcelBytes.putLong(reply, resultAt, memory.get(JAVA_LONG_UNALIGNED, offset));
        } else {
            window(false).read(offset, MemorySegment.ofArray(reply).asSlice(resultAt, length));
        }
    }

    /** The fence keeps puts in order, so that the sender's own fence costs nothing. */
    private void put(long offset, int at, int length) {
        VarHandle.releaseFence();
        MemorySegment memory = whole;
        if (memory != null && length == Long.BYTES) {
            memory.set(JAVA_LONG_UNALIGNED, offset, ParcelBytes.getLong(request, at));
        } else {
            window(true).write(offset, MemorySegment.ofArray(request).asSlice(at, length));
        }
    }

    private void strided(boolean puts, long offset, int length) {
        long stride = takeWord();
        int bytes = (int) takeWord();
        int first = puts ? take(bytes) : takeResult(bytes);
        for (int at = first; at < first + bytes; at += length, offset += stride) {
            if (puts) {
                put(offset, at, length);
            } else {
                get(offset, at, length);
            }
        }
    }

    private void accumulate(long offset, int detail) {
        NumberType type = BatchFormat.type(detail);
        AccumulateOp op = BatchFormat.accumulateOp(detail);
        int length = (int) takeWord();
        int values = take(length);
        int old = BatchFormat.fetches(detail) ? takeResult(length) : -1;
        MemorySegment memory = whole;
        if (memory != null && old < 0 && op == AccumulateOp.SUM && type == NumberType.FLOAT64) {
            addDoubles(memory, offset, values, length);
            return;
        }
        window(true).forEachPiece(offset, length, (piece, done) -> {
            for (int at = 0; at < piece.byteSize(); at += type.width()) {
                long before = CpuAtomics.accumulate(piece, at, type, op, element(type, values + (int) done + at));
                if (old >= 0) {
                    setResult(type, old + (int) done + at, before);
                }
            }
        });
    }

    /** The commonest accumulate, in a loop of its own. */
    private void addDoubles(MemorySegment memory, long offset, int values, int length) {
        byte[] bytes = request;
        for (int at = 0; at < length; at += Double.BYTES) {
            double operand = Double.longBitsToDouble(ParcelBytes.getLong(bytes, values + at));
            long seen;
            long sum;
            do {
                seen = (long) LONG.getVolatile(memory, offset + at);
                sum = Double.doubleToRawLongBits(Double.longBitsToDouble(seen) + operand);
            } while (!LONG.compareAndSet(memory, offset + at, seen, sum));
        }
    }

    private void compareSwap(long offset, NumberType type) {
        int length = (int) takeWord();
        int expected = take(length);
        int values = take(length);
        int old = takeResult(length);
        window(true).forEachPiece(offset, length, (piece, done) -> {
            for (int at = 0; at < piece.byteSize(); at += type.width()) {
                int i = (int) done + at;
                long value = element(type, values + i);
                long comparand = element(type, expected + i);
                setResult(
                        type,
                        old + i,
                        CpuAtomics.apply(piece, at, AtomicOp.COMPARE_SWAP, type.width(), value, comparand));
            }
        });
    }

    private Region window(boolean toWrite) {
        Region selected = region;
        if (selected == null) {
            throw new IllegalStateException("the memory was freed");
        }
        if (toWrite && !selected.writable()) {
            throw new IllegalStateException("the window is read-only");
        }
        return selected;
    }

    private long element(NumberType type, int at) {
        return type.width() == Long.BYTES ? ParcelBytes.getLong(request, at) : ParcelBytes.getInt(request, at);
    }

    private void setResult(NumberType type, int at, long bits) {
        if (type.width() == Long.BYTES) {
            ParcelBytes.putLong(reply, at, bits);
        } else {
            ParcelBytes.putInt(reply, at, (int) bits);
        }
    }

    private long takeWord() {
        return ParcelBytes.getLong(request, take(Long.BYTES));
    }

    private int take(int bytes) {
        next += bytes;
        return next - bytes;
    }

    private int takeResult(int bytes) {
        replyFill += bytes;
        return replyFill - bytes;
    }

    private void refuse(int number, String why) {
        if (refused.isEmpty()) {
            reason = why;
        }
        refused.set(number);
    }

    /** Returns the reply's length. */
    private int appendRefusals() {
        byte[] flags = refused.toByteArray();
        byte[] text = reason.getBytes(UTF_8);
        refused.clear();
        return ByteBuffer.wrap(reply)
                .order(ByteOrder.nativeOrder())
                .position(replyFill)
                .putInt(flags.length)
                .put(flags)
                .put(text, 0, Math.min(text.length, BatchFormat.LONGEST_REASON))
                .position();
    }
}
