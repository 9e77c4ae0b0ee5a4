package io.jshmem.spml.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.os.Unchecked;
import io.jshmem.spml.common.Engine;
import io.jshmem.spml.common.PeerWire;
import io.jshmem.spml.common.Request;
import io.jshmem.spml.common.RequestMessage;
import io.jshmem.spml.common.Staging;
import io.jshmem.spml.common.Transfer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;

/**
 * The way to one PE. A transfer's {@code progress} counts what it still awaits: its completion, and its reply. What
 * libfabric has no room for, as while it connects, waits here in order.
 */
final class OfiWire implements PeerWire {
    /** Well within the time after which an idle wait loop goes to sleep. */
    private static final long WAKE_UP_NANOS = 500_000;

    private final Engine engine;
    private final OfiDriver driver;
    private final Queues queues;
    private final int pe;
    private final long peer;
    private final ArrayDeque<WorkRequest> held = new ArrayDeque<>();
    private final ArrayDeque<Transfer> unanswered = new ArrayDeque<>();
    private long sequence;
    private long lastWakeUp = System.nanoTime() - WAKE_UP_NANOS;
    private long heldSince;
    private boolean hasUnconfirmedWrites;
    private boolean connected;
    private boolean failed;

    OfiWire(Engine engine, OfiDriver driver, Queues queues, int pe, long peer) {
        this.engine = engine;
        this.driver = driver;
        this.queues = queues;
        this.pe = pe;
        this.peer = peer;
    }

    @Override
    public long importKey(byte[] remoteKey) {
        return ByteBuffer.wrap(remoteKey).getLong();
    }

    @Override
    public void releaseKey(long key) {}

    @Override
    public boolean start(Transfer transfer) {
        transfer.progress = 0;
        if (!goesAsMessage(transfer)) {
            wakeTarget();
            transfer.progress++;
            submit(new WorkRequest(this, transfer, 0, false));
            return hasEnded(transfer);
        }
        if (transfer.kind == Transfer.Kind.PARCEL) {
            send(Header.Type.PARCEL, transfer, transfer.length, false);
        } else if (transfer.kind != Transfer.Kind.FLUSH || hasUnconfirmedWrites) {
            // A flush is only for requests: libfabric's own writes end when they are delivered.
            request(transfer);
        }
        return hasEnded(transfer);
    }

    private void request(Transfer transfer) {
        long code = RequestMessage.writeHeader(transfer);
        hasUnconfirmedWrites = !Request.hasReply(code);
        if (Request.hasReply(code)) {
            unanswered.add(transfer);
            transfer.progress++;
        }
        send(Header.Type.REQUEST, transfer, Request.dataBytes(code), false);
    }

    private boolean goesAsMessage(Transfer transfer) {
        boolean copies = transfer.kind == Transfer.Kind.PUT || transfer.kind == Transfer.Kind.GET;
        return !copies || (!driver.usesCard() && transfer.length <= Staging.MEDIUM_BYTES);
    }

    /** Without a card the target must poll for a read or write to proceed, but gets no event that would wake it. */
    private void wakeTarget() {
        if (!driver.usesCard() && System.nanoTime() - lastWakeUp >= WAKE_UP_NANOS) {
            lastWakeUp = System.nanoTime();
            send(Header.Type.WAKE_UP, engine.newMessage(0), 0, true);
        }
    }

    void reply(Transfer reply) {
        send(Header.Type.REPLY, reply, reply.length, true);
    }

    void replied(long data, long length) {
        Transfer asker = unanswered.remove();
        if (length != asker.length) {
            fail("a reply of " + length + " bytes came to a request for " + asker.length);
            return;
        }
        long to = asker.address + asker.replyOffset();
        MemorySegment.copy(Unchecked.MEMORY, JAVA_BYTE, data, Unchecked.MEMORY, JAVA_BYTE, to, length);
        asker.progress--;
    }

    private void send(Header.Type type, Transfer transfer, long dataBytes, boolean own) {
        if (type.isNumbered() && sequence == 0 && type != Header.Type.HELLO) {
            greet();
        }
        Header.write(type, transfer, driver.myPe(), type.isNumbered() ? sequence++ : 0);

        long bytes = Header.BYTES + dataBytes;
        if (connected && held.isEmpty() && queues.canInject(bytes) && queues.inject(peer, transfer, bytes) == 0) {
            if (own) {
                transfer.release();
            }
        } else {
            transfer.progress++;
            submit(new WorkRequest(this, transfer, bytes, own));
        }
    }

    private void greet() {
        byte[] name = driver.name();
        Transfer hello = engine.newMessage(name.length);
        MemorySegment.copy(name, 0, Unchecked.MEMORY, JAVA_BYTE, hello.address, name.length);
        send(Header.Type.HELLO, hello, name.length, true);
    }

    private void submit(WorkRequest request) {
        if (!held.isEmpty()) {
            held.add(request);
        } else if (!tryPost(request)) {
            held.add(request);
            heldSince = System.nanoTime();
            driver.retryLater(this);
        }
    }

    /** Says whether any of what was held has gone. */
    boolean retry() {
        int before = held.size();
        while (!held.isEmpty() && tryPost(held.element())) {
            held.remove();
        }
        if (!connected && Duration.ofNanos(System.nanoTime() - heldSince).compareTo(driver.connectTimeout()) > 0) {
            fail("it accepted none within " + driver.connectTimeout().toMillis()
                    + " ms; check spml.ofi.domain, or raise spml.ofi.connect-timeout");
        }
        return held.size() < before;
    }

    boolean holdsAny() {
        return !held.isEmpty();
    }

    private boolean tryPost(WorkRequest request) {
        long result = failed ? 0 : queues.post(peer, request);
        if (result == -FiAbi.FI_EAGAIN) {
            return false;
        }
        if (result != 0) {
            fail(driver.describe(result));
        }
        if (failed) {
            request.completed();
        }
        connected = !failed;
        return true;
    }

    void fail(String cause) {
        if (!failed) {
            failed = true;
            connected = false;
            engine.peerLost(pe, cause);
        }
    }

    @Override
    public boolean hasEnded(Transfer transfer) {
        return transfer.progress == 0;
    }

    @Override
    public boolean keepsOrder(Transfer transfer) {
        return goesAsMessage(transfer);
    }

    @Override
    public boolean mayLandLate(Transfer write) {
        return driver.writesMayLandLate() && !goesAsMessage(write);
    }
}
