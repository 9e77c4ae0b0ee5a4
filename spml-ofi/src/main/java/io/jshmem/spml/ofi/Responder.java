package io.jshmem.spml.ofi;

import static io.jshmem.os.Unchecked.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spml.common.Engine;
import io.jshmem.spml.common.NativeLibrary;
import io.jshmem.spml.common.Transfer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Does what the messages that arrive ask for. Their senders have checked the addresses. */
final class Responder {
    private final Engine engine;
    private final OfiDriver driver;
    private final @Nullable Resequencer[] bySender;

    Responder(Engine engine, OfiDriver driver, int pes) {
        this.engine = engine;
        this.driver = driver;
        bySender = new Resequencer[pes];
    }

    void arrived(long header, long length) {
        Header.Type type = Header.type(header);
        if (type == Header.Type.PARCEL) {
            engine.parcelArrived(header + Header.BYTES, length - Header.BYTES);
        } else if (type.isNumbered()) {
            int sender = Header.sender(header);
            Resequencer order = bySender[sender];
            if (order == null) {
                order = new Resequencer(this::apply);
                bySender[sender] = order;
            }
            order.accept(Header.sequence(header), header, length);
        }
    }

    private void apply(long header, long messageLength) {
        long data = header + Header.BYTES;
        long length = messageLength - Header.BYTES;
        int sender = Header.sender(header);
        switch (Header.type(header)) {
            case HELLO -> driver.wireTo(sender, NativeLibrary.copy(data, length));
            case PUT -> MemorySegment.copy(MEMORY, data, MEMORY, Header.address(header), length);
            case POST -> atomic(header);
            case GET -> {
                Transfer reply = engine.newMessage(Header.length(header));
                MemorySegment.copy(MEMORY, Header.address(header), MEMORY, reply.address, reply.length);
                driver.knownWire(sender).reply(reply);
            }
            case FETCH -> {
                Transfer reply = engine.newMessage(Header.length(header));
                long old = atomic(header);
                if (reply.length == Long.BYTES) {
                    MEMORY.set(JAVA_LONG, reply.address, old);
                } else {
                    MEMORY.set(JAVA_INT, reply.address, (int) old);
                }
                driver.knownWire(sender).reply(reply);
            }
            case FLUSH -> driver.knownWire(sender).reply(engine.newMessage(0));
            case REPLY -> driver.knownWire(sender).replied(data, length);
            case PARCEL, NUDGE -> throw new AssertionError("not numbered");
        }
    }

    private static long atomic(long header) {
        int width = Header.length(header);
        AtomicOp op = Header.op(header);
        long first = load(header + Header.BYTES, width);
        long operand = op == AtomicOp.COMPARE_SWAP ? load(header + Header.BYTES + Transfer.REPLY_OFFSET, width) : first;
        return CpuAtomics.apply(MEMORY, Header.address(header), op, width, operand, first);
    }

    private static long load(long address, int width) {
        return width == Long.BYTES ? MEMORY.get(JAVA_LONG_UNALIGNED, address) : MEMORY.get(JAVA_INT_UNALIGNED, address);
    }
}
