package io.jshmem.runtime.message;

import io.jshmem.memheap.Sizes;
import io.jshmem.runtime.link.Flow;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.runtime.link.ParcelPool;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The mail that a PE has set aside: in the Java heap up to a limit, and beyond that in its {@link SpillFile}. */
final class Backlog {
    private static final int MOST_SENDERS_LISTED = 8;

    /** In the file a parcel starts with its stamp, its info and its length. */
    private static final int HEADER_BYTES = 2 * Long.BYTES + Integer.BYTES;

    private final PostOffice office;
    private final MailLimits limits;
    private final ParcelPool pool;

    // Under this backlog's lock.
    private final SpillFile file;
    private final byte[] header = new byte[HEADER_BYTES];
    private final Set<Queue> spilling = new HashSet<>();
    private long heapBytes;
    private long fileBytes;
    private long spilledBytes;

    Backlog(PostOffice office, MailLimits limits) {
        this.office = office;
        this.limits = limits;
        pool = office.links.pool();
        file = new SpillFile(limits.spillDir());
    }

    /** All that ever went to the file. */
    synchronized long spilledBytes() {
        return spilledBytes;
    }

    synchronized void close() {
        file.close();
    }

    /** One sender's parcels for one mailbox, in order. While any lie in the file, later ones follow them there. */
    final class Queue {
        private final MailFlow flow;
        private final ArrayDeque<Parcel> inHeap = new ArrayDeque<>();
        private final SpillFile.Stream inFile = file.new Stream();
        private long ownFileBytes;
        private boolean closed;

        Queue(MailFlow flow) {
            this.flow = flow;
        }

        void add(Parcel parcel) {
            synchronized (Backlog.this) {
                if (closed) {
                    return;
                }
                if (ownFileBytes == 0 && heapBytes + heapCost(parcel) <= limits.maxBacklog()) {
                    inHeap.add(parcel);
                    heapBytes += heapCost(parcel);
                } else {
                    spill(parcel);
                }
            }
        }

        @Nullable
        Parcel poll() {
            synchronized (Backlog.this) {
                Parcel parcel = inHeap.poll();
                heapBytes -= parcel == null ? 0 : heapCost(parcel);
                return parcel != null || ownFileBytes == 0 ? parcel : readBack();
            }
        }

        void close() {
            synchronized (Backlog.this) {
                closed = true;
                inHeap.forEach(parcel -> heapBytes -= heapCost(parcel));
                inHeap.clear();
                count(-ownFileBytes);
            }
        }

        private void spill(Parcel parcel) {
            count((long) HEADER_BYTES + parcel.length);
            spilledBytes += parcel.length;
            if (fileBytes > limits.maxSpill()) {
                throw failure("it has reached the limit", null);
            }
            ParcelBytes.putLong(header, 0, parcel.stamp);
            ParcelBytes.putLong(header, Long.BYTES, parcel.info);
            ParcelBytes.putInt(header, 2 * Long.BYTES, parcel.length);
            try {
                inFile.write(header, HEADER_BYTES);
                inFile.write(parcel.bytes, parcel.length);
            } catch (IOException e) {
                throw failure("its file cannot be written: " + e, e);
            }
            pool.giveBack(parcel);
        }

        private Parcel readBack() {
            try {
                inFile.read(header, HEADER_BYTES);
                int length = ParcelBytes.getInt(header, 2 * Long.BYTES);
                Parcel parcel = pool.take(length)
                        .reset(ParcelBytes.getLong(header, 0), ParcelBytes.getLong(header, Long.BYTES), length);
                inFile.read(parcel.bytes, length);
                count(-((long) HEADER_BYTES + length));
                return parcel;
            } catch (IOException | OutOfMemoryError e) {
                throw failure("its file cannot be read: " + e, e);
            }
        }

        private void count(long bytes) {
            ownFileBytes += bytes;
            fileBytes += bytes;
            if (ownFileBytes > 0) {
                spilling.add(this);
            } else {
                spilling.remove(this);
                inFile.clear();
            }
        }
    }

    private static long heapCost(Parcel parcel) {
        return Flow.cost(parcel.bytes.length);
    }

    /** Names the mailbox of the largest part, and its senders. */
    private RuntimeException failure(String reason, @Nullable Throwable cause) {
        List<Queue> largestFirst = spilling.stream()
                .sorted(Comparator.comparingLong(queue -> -queue.ownFileBytes))
                .toList();
        MailboxState<?> mailbox = largestFirst.getFirst().flow.mailbox();
        List<String> senders = largestFirst.stream()
                .filter(queue -> queue.flow.mailbox().equals(mailbox))
                .map(queue -> Integer.toString(queue.flow.link.pe()))
                .toList();
        return office.fail(
                "PE " + mailbox.myPe() + " cannot set aside more mail for " + mailbox + " from PE "
                        + senders.stream().limit(MOST_SENDERS_LISTED).collect(Collectors.joining(","))
                        + (senders.size() > MOST_SENDERS_LISTED ? ",..." : "") + ": " + reason + ". It holds "
                        + Sizes.format(heapBytes) + " in the heap (runtime.mailbox.max-backlog is "
                        + Sizes.format(limits.maxBacklog()) + ") and " + Sizes.format(fileBytes)
                        + " in a file (runtime.mailbox.max-spill is " + Sizes.format(limits.maxSpill())
                        + ", and runtime.mailbox.spill-dir " + limits.spillDir()
                        + "). Handle the mail sooner, by drain() or poll(), or give it more room.",
                cause);
    }
}
