package io.jshmem.runtime.rma;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What to do with the reply to one batch: where each result goes, and who hears if a request was refused. */
final class PendingResults {
    /** The requests from number {@code first} on are this caller's. */
    private record Run(int first, FirstFailure failures) {}

    private final List<Run> runs = new ArrayList<>(2);
    private @Nullable FirstFailure lastCaller;

    /** A segment to fill, a consumer of one word, or a Java array. */
    private Object[] targets;

    /** For a target that is a Java array, the element to fill. */
    private int[] elementOfTarget;

    private int[] requestOfTarget;
    private int targetCount;
    private int requests;
    private int resultBytes;

    /** Starts with room for as many results as {@code previous} had. */
    PendingResults(@Nullable PendingResults previous) {
        targets = new Object[previous == null ? 0 : previous.targetCount];
        requestOfTarget = new int[targets.length];
        elementOfTarget = new int[targets.length];
    }

    int requests() {
        return requests;
    }

    int resultBytes() {
        return resultBytes;
    }

    void add(FirstFailure failures, @Nullable Object target, int bytes) {
        if (!failures.equals(lastCaller)) {
            runs.add(new Run(requests, failures));
            lastCaller = failures;
        }
        if (target != null) {
            if (targetCount == targets.length) {
                targets = Arrays.copyOf(targets, 4 * targetCount + 2);
                requestOfTarget = Arrays.copyOf(requestOfTarget, targets.length);
                elementOfTarget = Arrays.copyOf(elementOfTarget, targets.length);
            }
            requestOfTarget[targetCount] = requests;
            targets[targetCount++] = target;
            resultBytes += bytes;
        }
        requests++;
    }

    void aimLastAt(int element) {
        elementOfTarget[targetCount - 1] = element;
    }

    void land(Parcel reply, int myPe) {
        BitSet refused = noteRefusals(reply);
        int at = 0;
        for (int i = 0; i < targetCount; i++) {
            int bytes = targets[i] instanceof MemorySegment segment ? (int) segment.byteSize() : Long.BYTES;
            try {
                if (!refused.get(requestOfTarget[i])) {
                    deliver(targets[i], elementOfTarget[i], reply.bytes, at, bytes);
                }
            } catch (IllegalStateException closed) {
                callerOf(requestOfTarget[i])
                        .note(new IllegalStateException(
                                "PE " + myPe + ": the local segment of a get was closed before quiet", closed));
            } catch (InternalError fault) {
                callerOf(requestOfTarget[i])
                        .note(new ComponentException("the local segment of a get lies in a file that was cut", fault));
            }
            at += bytes;
        }
    }

    private static void deliver(Object target, int element, byte[] reply, int at, int bytes) {
        if (target instanceof long[] longs) {
            longs[element] = ParcelBytes.getLong(reply, at);
        } else if (target instanceof double[] doubles) {
            doubles[element] = Double.longBitsToDouble(ParcelBytes.getLong(reply, at));
        } else if (!(target instanceof MemorySegment segment)) {
            ((LongConsumer) target).accept(ParcelBytes.getLong(reply, at));
        } else if (bytes == Long.BYTES) {
            segment.set(JAVA_LONG_UNALIGNED, 0, ParcelBytes.getLong(reply, at));
        } else {
            MemorySegment.copy(reply, at, segment, JAVA_BYTE, 0, bytes);
        }
    }

    private BitSet noteRefusals(Parcel reply) {
        int at = resultBytes;
        if (at == reply.length) {
            return new BitSet(0);
        }
        int flagBytes = ParcelBytes.getInt(reply.bytes, at);
        BitSet refused = BitSet.valueOf(ByteBuffer.wrap(reply.bytes, at + Integer.BYTES, flagBytes));
        int reasonAt = at + Integer.BYTES + flagBytes;
        String reason = new String(reply.bytes, reasonAt, reply.length - reasonAt, UTF_8);
        AccessRefusedException refusal =
                new AccessRefusedException("PE " + reply.sender + " refused an access: " + reason);
        refused.stream().forEach(request -> callerOf(request).note(refusal));
        return refused;
    }

    private FirstFailure callerOf(int request) {
        int run = runs.size() - 1;
        while (runs.get(run).first() > request) {
            run--;
        }
        return runs.get(run).failures();
    }
}
