package io.jshmem.spml.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.os.Unchecked;
import io.jshmem.spml.common.Engine;
import io.jshmem.spml.common.PeerWire;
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
    private static final long NUDGE_NANOS = 500_000;

    private final Engine engine;
    private final OfiDriver driver;
    private final Queues queues;
    private final int pe;
    private final long peer;
    private final ArrayDeque<Posting> held = new ArrayDeque<>();
    private final ArrayDeque<Transfer> unanswered = new ArrayDeque<>();
    private long sequence;
    private long lastNudge = System.nanoTime() - NUDGE_NANOS;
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
            nudge();
            transfer.progress++;
            submit(new Posting(this, transfer, 0, false));
            return hasEnded(transfer);
        }
        switch (transfer.kind) {
            case PARCEL -> send(Header.Type.PARCEL, transfer, transfer.length, false);
            case PUT -> send(Header.Type.PUT, transfer, transfer.length, false);
            case POST -> send(Header.Type.POST, transfer, transfer.length, false);
            case GET -> send(Header.Type.GET, transfer, 0, false);
            case FETCH -> send(Header.Type.FETCH, transfer, Transfer.REPLY_OFFSET + transfer.length, false);
            case FLUSH -> {
                // libfabric's own writes end only when they are delivered.
                if (hasUnconfirmedWrites) {
                    send(Header.Type.FLUSH, transfer, 0, false);
                }
            }
        }
        hasUnconfirmedWrites |= transfer.kind.needsFlush();
        return hasEnded(transfer);
    }

    private boolean goesAsMessage(Transfer transfer) {
        boolean copies = transfer.kind == Transfer.Kind.PUT || transfer.kind == Transfer.Kind.GET;
        return !copies || (!driver.usesCard() && transfer.length <= Staging.MEDIUM_BYTES);
    }

    /** Without a card the target must drive a read or write, but gets no completion that would keep it at it. */
    private void nudge() {
        if (!driver.usesCard() && System.nanoTime() - lastNudge >= NUDGE_NANOS) {
            lastNudge = System.nanoTime();
            send(Header.Type.NUDGE, engine.newMessage(0), 0, true);
        }
    }

    void reply(Transfer reply) {
        send(Header.Type.REPLY, reply, reply.length, true);
    }

    void replied(long data, long length) {
        Transfer asker = unanswered.remove();
        long to = asker.address + (asker.kind == Transfer.Kind.FETCH ? Transfer.REPLY_OFFSET : 0);
        MemorySegment.copy(Unchecked.MEMORY, data, Unchecked.MEMORY, to, length);
        asker.progress--;
    }

    private void send(Header.Type type, Transfer transfer, long dataBytes, boolean own) {
        if (type.isNumbered() && sequence == 0 && type != Header.Type.HELLO) {
            greet();
        }
        Header.write(type, transfer, driver.myPe(), type.isNumbered() ? sequence++ : 0);
        if (type.getsReply()) {
            hasUnconfirmedWrites = false;
            unanswered.add(transfer);
            transfer.progress++;
        }
        long bytes = Header.BYTES + dataBytes;
        if (connected && held.isEmpty() && queues.canInject(bytes) && queues.inject(peer, transfer, bytes) == 0) {
            if (own) {
                transfer.release();
            }
        } else {
            transfer.progress++;
            submit(new Posting(this, transfer, bytes, own));
        }
    }

    private void greet() {
        byte[] name = driver.name();
        Transfer hello = engine.newMessage(name.length);
        MemorySegment.copy(name, 0, Unchecked.MEMORY, JAVA_BYTE, hello.address, name.length);
        send(Header.Type.HELLO, hello, name.length, true);
    }

    private void submit(Posting posting) {
        if (!held.isEmpty()) {
            held.add(posting);
        } else if (!tryPost(posting)) {
            held.add(posting);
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

    private boolean tryPost(Posting posting) {
        long result = failed ? 0 : queues.post(peer, posting);
        if (result == -FiAbi.FI_EAGAIN) {
            return false;
        }
        if (result != 0) {
            fail(driver.describe(result));
        }
        if (failed) {
            posting.completed();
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
