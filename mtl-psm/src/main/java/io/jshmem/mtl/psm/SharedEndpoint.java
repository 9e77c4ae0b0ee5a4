package io.jshmem.mtl.psm;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.jshmem.os.Unchecked;
import io.jshmem.spi.ComponentException;
import io.jshmem.spml.common.ProgressTask;
import io.jshmem.spml.common.ProgressThread;
import io.jshmem.spml.common.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The process's one endpoint, with the lock that PSM2 needs and the PEs that share it. PSM2_MULTI_EP is no way to give
 * each PE its own: without a card an endpoint's id is the process id, so a second one overwrites the first.
 *
 * <p>Whoever holds the lock runs the handlers, for all PEs. Nobody blocks on it, since its holder may be stuck in a send
 * to a dead peer. Unless it says otherwise, a method needs the lock.
 */
final class SharedEndpoint implements Endpoint.Receiver, ProgressTask {
    /** How often it polls in a row after a message has come or gone: for about a microsecond. */
    private static final int EAGER_POLLS = 100;

    private final ReentrantLock lock = new ReentrantLock();
    private final Endpoint endpoint;
    private final MatchedQueue matched;
    private final Map<Integer, LocalPe> localPes = new ConcurrentHashMap<>();
    private final Map<Long, PsmConnection> connectionsById = new ConcurrentHashMap<>();
    private final Map<Long, PsmConnection> connectionsByAddress = new HashMap<>();
    private final List<LocalPe> toWake = new ArrayList<>();
    private final Queue<Runnable> toConnect = new ConcurrentLinkedQueue<>();
    private final Queue<BooleanSupplier> retries = new ConcurrentLinkedQueue<>();
    private final Frame outgoing;

    /** One for each depth: while a reply waits for room in shared memory, a request may come in from the card. */
    private final List<Frame> answers = new ArrayList<>();

    private @Nullable PsmConnection lastUsed;
    private long repliesDue;
    private @Nullable LocalPe lastServed;
    private int lastServedNumber;
    private boolean waiterIsPolling;
    private int depth;
    private int eagerPolls;
    private volatile @Nullable PsmConnection connecting;
    private volatile @Nullable ProgressThread thread;
    private volatile @Nullable Supplier<RuntimeException> trouble;

    SharedEndpoint(Endpoint endpoint) {
        this.endpoint = endpoint;
        outgoing = new Frame(endpoint.payloadBytes());
        matched = new MatchedQueue(this, endpoint);
    }

    /** Needs no lock. */
    Endpoint endpoint() {
        return endpoint;
    }

    /** Needs no lock. */
    MatchedQueue matched() {
        return matched;
    }

    /** Needs no lock. */
    Map<Integer, LocalPe> localPes() {
        return localPes;
    }

    /** Takes the lock if it is free, or says that this thread has it already. */
    boolean tryLock() {
        return lock.isHeldByCurrentThread() || lock.tryLock();
    }

    /** Wakes the PEs for which something has happened, whichever thread served it. */
    void unlock() {
        try {
            while (!toWake.isEmpty()) {
                toWake.removeLast().wake();
            }
        } finally {
            lock.unlock();
        }
    }

    void wakeLater(LocalPe localPe) {
        if (localPe.noteNews()) {
            toWake.add(localPe);
        }
    }

    /** Does what is due, unless another thread is at it. Needs no lock. */
    boolean progress(boolean byWaiter) {
        requireWorking();
        ProgressThread serving = thread;
        if (byWaiter && serving != null) {
            serving.callerPolls();
        }
        if ((byWaiter && isUrgent()) || !lock.tryLock()) {
            return false;
        }
        try {
            requireWorking();
            waiterIsPolling = byWaiter;
            boolean worked = poll();
            if (!byWaiter && isUrgent()) {
                toConnect.remove().run();
                worked = true;
            }
            worked |= !retries.isEmpty() && retries.removeIf(BooleanSupplier::getAsBoolean);
            return matched.advance() || worked;
        } catch (ComponentException e) {
            broke(e);
            throw e;
        } finally {
            unlock();
        }
    }

    /** A turn of the wait loop takes several times as long as a poll, so it stays here while a message is likely. */
    private boolean poll() {
        do {
            if (endpoint.poll()) {
                eagerPolls = EAGER_POLLS;
                return true;
            }
        } while (eagerPolls > 0 && --eagerPolls > 0);
        return false;
    }

    /** The progress thread's turn. PSM2 has no events to sleep on. */
    @Override
    public Outcome turn() {
        return progress(false) ? Outcome.BUSY : Outcome.IDLE;
    }

    /** Starts the progress thread, unless it runs. Needs no lock. */
    synchronized void startServing(long longestSleepNanos) {
        if (thread == null) {
            ProgressThread serving = new ProgressThread("jshmem psm progress", this, longestSleepNanos);
            thread = serving;
            serving.start();
        }
    }

    /** Does not wait long, since the thread may be stuck in a reply to a dead peer. Needs no lock. */
    synchronized void stopServing() {
        ProgressThread serving = Objects.requireNonNull(thread);
        thread = null;
        serving.stop();
        serving.join(Duration.ofMillis(100));
    }

    /** Needs no lock. */
    void requireWorking() {
        Supplier<RuntimeException> known = trouble;
        if (known != null) {
            throw known.get();
        }
    }

    @Override
    public void broke(Throwable cause) {
        if (trouble == null) {
            trouble = () -> new ComponentException("spml psm has stopped working: " + cause, cause);
        }
    }

    /** Takes the lock itself. Only for an endpoint that no other process knows, so no holder can be stuck. */
    void close() {
        lock.lock();
        try {
            trouble = () -> new ComponentException("spml psm is closed");
            endpoint.close();
        } finally {
            lock.unlock();
        }
    }

    /** The connection to an endpoint, ours too. A new one opens in the progress thread. Needs no lock. */
    PsmConnection connectionTo(long id, Duration timeout) {
        requireWorking();
        return connectionsById.computeIfAbsent(id, _ -> {
            PsmConnection connection = new PsmConnection(id);
            toConnect.add(() -> connect(connection, timeout));
            Objects.requireNonNull(thread).unpark();
            return connection;
        });
    }

    /**
     * Asks once, with the whole time-out: on a card, a second call for the same endpoint trips an assertion. Nothing
     * interrupts the library meanwhile, which is why no thread of the program does this.
     */
    private void connect(PsmConnection connection, Duration timeout) {
        connecting = connection;
        try {
            OptionalLong address = endpoint.connect(connection.endpointId(), Math.max(1, NANOSECONDS.convert(timeout)));
            if (address.isPresent()) {
                connectionsByAddress.put(address.getAsLong(), connection);
                connection.opened(address.getAsLong());
            } else {
                connection.failed("it accepted no PSM2 connection within " + timeout.toMillis()
                        + " ms; check the fabric, or raise spml.psm.connect-timeout");
            }
        } catch (ComponentException e) {
            connection.failed("it cannot be reached: " + e.getMessage());
        }
        connecting = null;
        localPes.values().forEach(this::wakeLater);
    }

    /** The connection that the library is opening now, during which it does nothing else. Needs no lock. */
    @Nullable
    PsmConnection connecting() {
        return connecting;
    }

    /** Has every turn of progress run {@code attempt}, under the lock, until it says true. Needs no lock. */
    void retryUntilDone(BooleanSupplier attempt) {
        retries.add(attempt);
    }

    /** Whether the progress thread has a connection to open. Needs no lock. */
    @Override
    public boolean isUrgent() {
        return !toConnect.isEmpty();
    }

    /** Where the next request is put together. */
    Frame outgoing() {
        return outgoing;
    }

    /** Sends {@link #outgoing}, which holds {@code request}, over a connection that has room. Returns its ticket. */
    long send(Peer peer, Chunk request, ReplyListener listener) {
        requireWorking();
        PsmConnection connection = peer.connection();
        Counters counters = listener.origin().counters();
        long ticket = connection.expect(listener);
        try {
            if (peer.isSelf()) {
                Frame answer = answerAt(depth);
                wakeLater(connection.answer(serve(0, request, outgoing.payloadAddress(), answer), answer.filled()));
            } else {
                lastUsed = connection;
                repliesDue++;
                endpoint.request(connection.address(), outgoing, Abi.AM_FLAG_NONE);
                counters.add(Counters.Name.MESSAGES, 1);
                eagerPolls = EAGER_POLLS;
            }
        } catch (RuntimeException | Error e) {
            // The connection's queue no longer matches its replies.
            broke(e);
            throw e;
        }
        counters.add(Counters.Name.BYTES, request.length());
        return ticket;
    }

    @Override
    public void receive(long token, long arguments, int count, long payload, int length) {
        long head = Psm2.word(arguments, 0);
        switch (Chunk.kindOf(head)) {
            case REPLY ->
                wakeLater(connectionOfReply(token)
                        .answer(Chunk.statusOf(head), Unchecked.MEMORY.asSlice(payload, length)));
            case PIECE_DONE ->
                matched.piece(Chunk.slotOf(head))
                        .targetDone(Chunk.statusOf(head), Unchecked.MEMORY.asSlice(payload, length));
            default -> {
                Frame answer = answerAt(depth++);
                try {
                    var _ = serve(token, Chunk.read(arguments, count), payload, answer);
                    endpoint.reply(token, answer);
                } finally {
                    depth--;
                }
            }
        }
    }

    /** Asks the library only if replies are due on more connections than one. */
    private PsmConnection connectionOfReply(long token) {
        PsmConnection connection = lastUsed;
        if (connection == null || connection.repliesDue() != repliesDue) {
            connection = Objects.requireNonNull(connectionsByAddress.get(endpoint.sourceOf(token)));
        }
        repliesDue--;
        return connection;
    }

    private @Nullable LocalPe localPeAt(int number) {
        LocalPe localPe = lastServed;
        if (localPe == null || number != lastServedNumber || localPe.hasLeft()) {
            localPe = localPes.get(number);
            lastServed = localPe;
            lastServedNumber = number;
        }
        return localPe;
    }

    private Status serve(long token, Chunk request, long payload, Frame answer) {
        LocalPe localPe = localPeAt(request.localPe());
        if (localPe == null) {
            answer.start(Chunk.answer(Kind.REPLY, Status.GONE, 0));
            return Status.GONE;
        }
        answer.start(Chunk.answer(Kind.REPLY, Status.OK, 0));
        if (request.kind() == Kind.PARCEL) {
            acceptParcel(localPe, token, request, payload);
            return Status.OK;
        }
        try {
            if (request.kind() == Kind.LONG) {
                matched.serveLater(new PieceService(
                        localPe, localPe.admit(request.operation()), request, endpoint.sourceOf(token)));
            } else {
                localPe.serve(request, payload, answer);
            }
            // A read ends no wait, but a waiter should take over from the progress thread.
            if (Request.kind(request.code()) != Request.Kind.GET || !waiterIsPolling) {
                wakeLater(localPe);
            }
            return Status.OK;
        } catch (RuntimeException | InternalError e) {
            return localPe.refuse(e, Kind.REPLY, 0, answer);
        }
    }

    private void acceptParcel(LocalPe localPe, long token, Chunk request, long payload) {
        if (request.length() == request.operation().byteSize()) {
            localPe.parcels().acceptWhole(payload, request.length());
        } else {
            localPe.parcels().acceptPart(token == 0 ? 0 : endpoint.sourceOf(token), request, payload);
        }
        wakeLater(localPe);
    }

    private Frame answerAt(int level) {
        if (level == answers.size()) {
            answers.add(new Frame(endpoint.payloadBytes()));
        }
        return answers.get(level);
    }
}
