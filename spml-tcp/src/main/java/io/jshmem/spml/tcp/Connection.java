package io.jshmem.spml.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spml.common.Request;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The stream of frames between this PE and one other. It takes frames from the moment it is made, and sends them once it
 * has a socket. No method waits.
 *
 * <p>Requests get rising tickets, and the peer applies them in that order, so a reply shows that all requests up to its
 * own are complete. A PE always reads, or two that both write could block each other. It must then queue its replies
 * whatever their size, so each PE limits the replies that it has asked for to the {@link Endpoint#window()}.
 *
 * <p>The monitor guards the sending side. A thread that holds {@link #reading} may take it, and never the reverse.
 */
final class Connection implements FrameReader.Handler {
    /** So much is worth a system call of its own, and lets the peer start on it. */
    private static final int FLUSH_BYTES = 32 << 10;

    /** Above a full parcel of mail or requests, so that only pieces of long messages count. */
    private static final int LONG_PARCEL = 48 << 10;

    /** What a reply counts in the window beside its data. It covers a refusal's text. */
    private static final int REPLY_OVERHEAD = 256;

    private final Endpoint endpoint;
    private final int pe;
    private final int window;
    private final String awaited;
    private final ReentrantLock reading = new ReentrantLock();
    private final FrameReader reader;
    private final SendQueue queue;
    private final ArrayDeque<Pending> pending = new ArrayDeque<>(0);
    private final Map<Integer, String> complaints = HashMap.newHashMap(0);

    private volatile @Nullable ReadableByteChannel source;
    private @Nullable WritableByteChannel sink;
    private @Nullable SelectionKey sinkKey;
    private volatile boolean backlogged;
    private volatile boolean closed;
    private boolean owesReplies;
    private int awaitedBytes;
    private long issued;
    private long lastWithReply;
    private long sentBytes;
    private volatile long completed;

    private record Pending(
            long ticket, int length, @Nullable Fetch fetch, long position) {}

    Connection(Endpoint endpoint, int pe) {
        this.endpoint = endpoint;
        this.pe = pe;
        window = endpoint.window();
        awaited = "PE " + pe + " to answer over tcp";
        reader = new FrameReader(endpoint.buffers(), this);
        queue = new SendQueue(endpoint.buffers());
    }

    int pe() {
        return pe;
    }

    /** Completes "waits for". */
    String awaited() {
        return awaited;
    }

    boolean hasSocket() {
        return source != null;
    }

    boolean isClosed() {
        return closed;
    }

    /** Changes whenever bytes arrive. */
    int reads() {
        return reader.reads();
    }

    synchronized long sentBytes() {
        return sentBytes;
    }

    /** The two keys are one, but for the pipe by which a PE reaches itself. */
    synchronized void attach(SelectionKey readKey, SelectionKey writeKey) {
        sink = (WritableByteChannel) writeKey.channel();
        sinkKey = writeKey;
        source = (ReadableByteChannel) readKey.channel();
        flush();
    }

    /** A parcel to a lost peer is dropped, as the job is ending. */
    synchronized boolean trySend(byte[] head, int headLength, MemorySegment body, long offset, int bodyLength) {
        if (closed) {
            return true;
        }
        if (queue.queuedBytes() > 0 && !hasRoom(0)) {
            return false;
        }
        if (bodyLength > LONG_PARCEL) {
            endpoint.poller().longFrameIsMoving();
        }
        Buffer out = queue.claim(headLength + bodyLength);
        int at = out.end + Frame.HEADER_BYTES;
        out.bytes.put(at, head, 0, headLength);
        if (bodyLength > 0) {
            MemorySegment.copy(body, JAVA_BYTE, offset, out.memory, JAVA_BYTE, at + headLength, bodyLength);
        }
        queue.commit(out, Frame.PARCEL, headLength + bodyLength);
        flush();
        return true;
    }

    /** Whether a request with this code, or a parcel for 0, would be taken now. If not, what is queued is on its way. */
    synchronized boolean hasRoom(long code) {
        boolean windowOpen = !Request.hasReply(code) || awaitedBytes < window;
        if (!windowOpen || queue.queuedBytes() >= window / 4) {
            flush();
        }
        return windowOpen && queue.queuedBytes() < window / 4 && !closed;
    }

    /**
     * Queues a request, which the caller must {@link #flush}. Returns its ticket, or 0 if there is no room.
     *
     * @param position of its data in {@code data} and {@code comparands}, and of its reply in the fetch's destination
     */
    synchronized long tryRequest(
            int channel,
            long code,
            long region,
            long offset,
            @Nullable MemorySegment data,
            @Nullable MemorySegment comparands,
            @Nullable Fetch fetch,
            long position) {
        if (!hasRoom(code)) {
            return 0;
        }
        Buffer out = queue.claim(Frame.REQUEST_BYTES + Request.dataBytes(code));
        int at = out.end + Frame.HEADER_BYTES + Frame.REQUEST_BYTES;
        int length = Request.length(code);
        if (data != null) {
            MemorySegment.copy(data, JAVA_BYTE, position, out.memory, JAVA_BYTE, at, length);
        }
        if (comparands != null) {
            MemorySegment.copy(comparands, JAVA_BYTE, position, out.memory, JAVA_BYTE, at + length, length);
        }
        return commit(out, channel, code, region, offset, fetch, position);
    }

    /** As {@link #tryRequest}, for an atomic on one word. */
    synchronized long tryAtomic(
            int channel, long code, long region, long offset, long operand, long comparand, @Nullable Fetch fetch) {
        if (!hasRoom(code)) {
            return 0;
        }
        Buffer out = queue.claim(Frame.REQUEST_BYTES + 2 * Long.BYTES);
        int at = out.end + Frame.HEADER_BYTES + Frame.REQUEST_BYTES;
        if (Request.length(code) == Long.BYTES) {
            out.bytes.putLong(at, operand).putLong(at + Long.BYTES, comparand);
        } else {
            out.bytes.putInt(at, (int) operand).putInt(at + Integer.BYTES, (int) comparand);
        }
        return commit(out, channel, code, region, offset, fetch, 0);
    }

    private long commit(
            Buffer out, int channel, long code, long region, long offset, @Nullable Fetch fetch, long position) {
        int at = out.end + Frame.HEADER_BYTES;
        out.bytes.putLong(at, code).putLong(at + 8, region).putLong(at + 16, offset);
        queue.commit(out, Frame.tag(Frame.REQUEST, channel), Frame.REQUEST_BYTES + Request.dataBytes(code));
        long ticket = ++issued;
        sentBytes += Request.length(code);
        if (Request.hasReply(code)) {
            pending.add(new Pending(ticket, Request.length(code), fetch, position));
            awaitedBytes += Request.length(code) + REPLY_OVERHEAD;
            lastWithReply = ticket;
        }
        if (queue.queuedBytes() >= FLUSH_BYTES) {
            flush();
        }
        return ticket;
    }

    /** Makes sure that {@code ticket} completes without another call. */
    synchronized void confirm(long ticket) {
        if (lastWithReply < ticket && !closed) {
            var _ = commit(queue.claim(Frame.REQUEST_BYTES), 0, Request.FLUSH, 0, 0, null, 0);
        }
        flush();
    }

    boolean hasCompleted(long ticket) {
        return completed >= ticket;
    }

    /** Throws, once, if the peer has refused a completed put or post of this channel. */
    synchronized void checkComplaint(int channel) {
        String reason = complaints.isEmpty() ? null : complaints.remove(channel);
        if (reason != null) {
            throw refused(reason);
        }
    }

    AccessRefusedException refused(@Nullable String reason) {
        return new AccessRefusedException("cannot access PE " + pe + ": " + reason);
    }

    synchronized void sendHeartbeat() {
        if (queue.queuedBytes() == 0) {
            queue(Frame.HEARTBEAT, new byte[0]);
            flush();
        }
    }

    synchronized void sendLoss(int lostPe, String reason) {
        byte[] text = reason.getBytes(UTF_8);
        byte[] body = new byte[Integer.BYTES + text.length];
        ByteBuffer.wrap(body).order(ByteOrder.nativeOrder()).putInt(lostPe).put(text);
        queue(Frame.LOSS, body);
        flush();
    }

    private void queue(int tag, byte[] body) {
        if (!closed) {
            Buffer out = queue.claim(body.length);
            out.bytes.put(out.end + Frame.HEADER_BYTES, body);
            queue.commit(out, tag, body.length);
        }
    }

    /** Hands the kernel what it takes. The poller sends the rest when there is room. */
    synchronized void flush() {
        WritableByteChannel socket = sink;
        if (socket == null || closed || queue.queuedBytes() == 0) {
            return;
        }
        try {
            queue.flush(socket);
        } catch (IOException e) {
            lose(e);
            return;
        }
        if (backlogged != (queue.queuedBytes() > 0) && sinkKey != null) {
            backlogged = queue.queuedBytes() > 0;
            endpoint.poller().watchForRoom(sinkKey, backlogged);
        }
    }

    /** Sends and receives what it can, and says whether there was anything. */
    boolean poll() {
        boolean worked = backlogged && flushBacklog();
        ReadableByteChannel socket = source;
        if (socket == null || !reading.tryLock()) {
            return worked;
        }
        try {
            worked |= !closed && reader.poll(socket);
            if (owesReplies) {
                owesReplies = false;
                flush();
            }
        } catch (IOException e) {
            lose(e);
        } catch (RuntimeException | Error e) {
            // Frames may have been half handled, so the stream cannot go on.
            close();
            endpoint.broke(e);
        } finally {
            reading.unlock();
        }
        return worked;
    }

    private synchronized boolean flushBacklog() {
        int before = queue.queuedBytes();
        flush();
        return queue.queuedBytes() < before;
    }

    @Override
    public void frame(int tag, Buffer in, int body, int length) throws ProtocolException {
        if (tag == Frame.PARCEL && length > 0) {
            if (length > LONG_PARCEL) {
                endpoint.poller().longFrameIsMoving();
            }
            endpoint.receiver().arrived(in.memory, body, length);
            return;
        }
        switch (Frame.type(tag)) {
            case Frame.REQUEST -> serve(Frame.channel(tag), in, body, length);
            case Frame.REPLY -> replied(in, body, length, null);
            case Frame.REFUSAL -> replied(in, body, length, text(in, body, length));
            case Frame.COMPLAINT -> complained(Frame.channel(tag), text(in, body, length));
            case Frame.LOSS -> {
                int lostPe = length < Integer.BYTES ? -1 : in.bytes.getInt(body);
                require(lostPe >= 0 && lostPe < endpoint.job().nPes(), "the loss of a PE that does not exist");
                endpoint.heardOfLoss(pe, lostPe, text(in, body + Integer.BYTES, length - Integer.BYTES));
            }
            default -> require(false, "a frame of an unknown type");
        }
    }

    private void serve(int channel, Buffer in, int body, int length) throws ProtocolException {
        require(length >= Frame.REQUEST_BYTES, "a request that is cut short");
        long code = in.bytes.getLong(body);
        long region = in.bytes.getLong(body + 8);
        long offset = in.bytes.getLong(body + 16);
        int data = body + Frame.REQUEST_BYTES;
        require(
                Request.isValid(code, Frame.LONGEST_BODY) && Request.dataBytes(code) == length - Frame.REQUEST_BYTES,
                "a malformed request");
        try {
            if (Request.hasReply(code)) {
                answer(code, region, offset, in, data);
            } else {
                endpoint.server().serve(code, region, offset, in.memory, data, in.memory, 0);
            }
        } catch (AccessRefusedException e) {
            refuse(Request.hasReply(code) ? Frame.REFUSAL : Frame.tag(Frame.COMPLAINT, channel), e);
        }
    }

    private synchronized void answer(long code, long region, long offset, Buffer in, int data)
            throws ProtocolException {
        requireRoomForReply();
        Buffer out = queue.claim(Request.length(code));
        endpoint.server().serve(code, region, offset, in.memory, data, out.memory, out.end + Frame.HEADER_BYTES);
        queue.commit(out, Frame.REPLY, Request.length(code));
        if (queue.queuedBytes() >= FLUSH_BYTES) {
            flush();
        }
    }

    private synchronized void refuse(int tag, AccessRefusedException refusal) throws ProtocolException {
        requireRoomForReply();
        queue(tag, String.valueOf(refusal.getMessage()).getBytes(UTF_8));
    }

    /** Our own frames and the peer's window may each pass their limit by one frame. */
    private void requireRoomForReply() throws ProtocolException {
        require(queue.queuedBytes() < 2 * (window + BufferPool.LARGEST), "more requests than its window allows");
        owesReplies = true;
    }

    private void replied(Buffer in, int body, int length, @Nullable String refusal) throws ProtocolException {
        Pending oldest;
        synchronized (this) {
            oldest = pending.poll();
            if (oldest == null || (refusal == null && oldest.length != length)) {
                throw new ProtocolException("it sent a reply that fits no request");
            }
            awaitedBytes -= oldest.length + REPLY_OVERHEAD;
        }
        if (oldest.fetch != null && refusal != null) {
            oldest.fetch.failed(refused(refusal));
        } else if (oldest.fetch != null) {
            oldest.fetch.arrived(in, body, length, oldest.position);
        }
        completed = oldest.ticket;
    }

    private synchronized void complained(int channel, String reason) throws ProtocolException {
        require(complaints.size() < issued, "a complaint about no request");
        complaints.putIfAbsent(channel, reason);
    }

    private static String text(Buffer in, int at, int length) {
        byte[] text = new byte[Math.min(length, 1024)];
        in.bytes.get(at, text);
        return new String(text, UTF_8);
    }

    private static void require(boolean holds, String otherwise) throws ProtocolException {
        if (!holds) {
            throw new ProtocolException("it sent " + otherwise);
        }
    }

    private void lose(IOException cause) {
        if (close()) {
            endpoint.lost(pe, "its connection to PE " + endpoint.job().myPe() + " broke: " + cause.getMessage());
        }
    }

    /** From now on nothing is sent, and nothing completes. Says whether it was open. */
    synchronized boolean close() {
        boolean wasOpen = !closed;
        closed = true;
        backlogged = false;
        Sockets.close(sink);
        Sockets.close(source);
        return wasOpen;
    }

    /** Follows {@link #close}. On return no thread uses its buffers. */
    void detach() {
        reading.lock();
        try {
            source = null;
        } finally {
            reading.unlock();
        }
    }
}
