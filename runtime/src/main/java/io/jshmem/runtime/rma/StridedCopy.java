package io.jshmem.runtime.rma;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.os.BulkCopy;
import io.jshmem.os.MemoryFaults;
import io.jshmem.spi.spml.Blocks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Copies blocks between a local buffer and other memory, which do not overlap. The caller has checked both ranges.
 *
 * <p>Single elements have loops of their own. Those reach a Java array directly, so that each sees one kind of segment,
 * which the JIT needs to make them tight.
 */
@SuppressWarnings("IfChainToSwitch") // A switch on types is slow until it is optimised.
public final class StridedCopy {
    private StridedCopy() {}

    /** A buffer for the blocks with no gaps between them. */
    public static MemorySegment roomFor(Blocks blocks) {
        long bytes = blocks.length() * blocks.count();
        return bytes > 1 << 30
                ? Arena.ofAuto().allocate(bytes)
                : MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
                        .asSlice(0, bytes);
    }

    /** A copy of a local buffer's blocks, with no gaps. */
    public static MemorySegment pack(MemorySegment local, Blocks blocks) {
        MemorySegment packed = roomFor(blocks);
        put(local, packed, 0, toPacked(blocks));
        return packed;
    }

    public static void unpack(MemorySegment packed, MemorySegment local, Blocks blocks) {
        get(packed, 0, local, toPacked(blocks));
    }

    /** The same transfer, with a packed copy as its local buffer. */
    public static Blocks fromPacked(Blocks blocks) {
        return new Blocks(blocks.remoteStride(), blocks.length(), blocks.length(), blocks.count());
    }

    static void put(MemorySegment local, MemorySegment remote, long at, Blocks blocks) {
        Object array = arrayOf(local, blocks);
        long stride = blocks.remoteStride();
        int index = (int) (local.address() / blocks.length());
        int step = (int) (blocks.localStride() / blocks.length());
        int count = (int) blocks.count();
        if (array instanceof double[] doubles) {
            for (int i = 0; i < count; i++, at += stride, index += step) {
                remote.set(JAVA_DOUBLE_UNALIGNED, at, doubles[index]);
            }
        } else if (array instanceof long[] longs) {
            for (int i = 0; i < count; i++, at += stride, index += step) {
                remote.set(JAVA_LONG_UNALIGNED, at, longs[index]);
            }
        } else if (array instanceof float[] floats) {
            for (int i = 0; i < count; i++, at += stride, index += step) {
                remote.set(JAVA_FLOAT_UNALIGNED, at, floats[index]);
            }
        } else if (array instanceof int[] ints) {
            for (int i = 0; i < count; i++, at += stride, index += step) {
                remote.set(JAVA_INT_UNALIGNED, at, ints[index]);
            }
        } else {
            copy(local, 0, blocks.localStride(), remote, at, stride, blocks);
        }
        raiseFaults(local, remote);
    }

    static void get(MemorySegment remote, long at, MemorySegment local, Blocks blocks) {
        Object array = arrayOf(local, blocks);
        long stride = blocks.remoteStride();
        int index = (int) (local.address() / blocks.length());
        int step = (int) (blocks.localStride() / blocks.length());
        int count = (int) blocks.count();
        if (array instanceof double[] doubles) {
            for (int i = 0; i < count; i++, at += stride, index += step) {
                doubles[index] = remote.get(JAVA_DOUBLE_UNALIGNED, at);
            }
        } else if (array instanceof long[] longs) {
            for (int i = 0; i < count; i++, at += stride, index += step) {
                longs[index] = remote.get(JAVA_LONG_UNALIGNED, at);
            }
        } else if (array instanceof float[] floats) {
            for (int i = 0; i < count; i++, at += stride, index += step) {
                floats[index] = remote.get(JAVA_FLOAT_UNALIGNED, at);
            }
        } else if (array instanceof int[] ints) {
            for (int i = 0; i < count; i++, at += stride, index += step) {
                ints[index] = remote.get(JAVA_INT_UNALIGNED, at);
            }
        } else {
            copy(remote, at, stride, local, 0, blocks.localStride(), blocks);
        }
        raiseFaults(local, remote);
    }

    private static Blocks toPacked(Blocks blocks) {
        return new Blocks(blocks.length(), blocks.localStride(), blocks.length(), blocks.count());
    }

    /** The Java array behind a buffer, if each block is one of its elements. */
    private static @Nullable Object arrayOf(MemorySegment local, Blocks blocks) {
        Object array = local.heapBase().orElse(null);
        int width = array instanceof double[] || array instanceof long[] ? Long.BYTES : Integer.BYTES;
        return blocks.length() == width && ((local.address() | blocks.localStride()) & (width - 1)) == 0 ? array : null;
    }

    private static void copy(
            MemorySegment from,
            long fromAt,
            long fromStride,
            MemorySegment to,
            long toAt,
            long toStride,
            Blocks blocks) {
        long count = blocks.count();
        if (blocks.length() == Long.BYTES) {
            for (long i = 0; i < count; i++) {
                to.set(
                        JAVA_LONG_UNALIGNED,
                        toAt + i * toStride,
                        from.get(JAVA_LONG_UNALIGNED, fromAt + i * fromStride));
            }
        } else if (blocks.length() == Integer.BYTES) {
            for (long i = 0; i < count; i++) {
                to.set(JAVA_INT_UNALIGNED, toAt + i * toStride, from.get(JAVA_INT_UNALIGNED, fromAt + i * fromStride));
            }
        } else {
            for (long i = 0; i < count; i++) {
                BulkCopy.copy(from, fromAt + i * fromStride, to, toAt + i * toStride, blocks.length());
            }
        }
    }

    private static void raiseFaults(MemorySegment local, MemorySegment remote) {
        if (local.isMapped() || remote.isMapped()) {
            MemoryFaults.raisePending();
        }
    }
}
