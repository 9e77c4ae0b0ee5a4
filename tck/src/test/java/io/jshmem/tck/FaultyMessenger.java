package io.jshmem.tck;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spi.Job;
import io.jshmem.spi.spml.Messenger;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Delivers a little later, and has room for a few parcels. */
final class FaultyMessenger implements Messenger {
    private static final Map<String, Consumer<MemorySegment>> RECEIVERS = new ConcurrentHashMap<>();
    private static final int ROOM = 64;

    private final String fault;
    private final Job job;
    private final Executor later;
    private final Deque<Runnable> held = new ArrayDeque<>();

    FaultyMessenger(String fault, Job job, Executor later) {
        this.fault = fault;
        this.job = job;
        this.later = later;
    }

    @Override
    public int maxBytes() {
        return fault.equals("tiny-parcels") ? 1024 : 8192;
    }

    @Override
    public synchronized boolean trySend(int pe, MemorySegment parcel) {
        if (held.size() == ROOM || (fault.equals("one-parcel") && !held.isEmpty())) {
            return fault.equals("garbles-when-full") && hold(pe, MemorySegment.ofArray(new byte[1]));
        }
        boolean keeps = fault.equals("keeps-parcel") && !parcel.isNative();
        MemorySegment copy = keeps ? parcel : MemorySegment.ofArray(parcel.toArray(JAVA_BYTE));
        return hold(pe, copy) && (!fault.equals("repeats-parcel") || parcel.byteSize() != 7 || hold(pe, copy));
    }

    private boolean hold(int pe, MemorySegment parcel) {
        if (held.isEmpty() && !fault.equals("needs-progress")) {
            later.execute(this::deliver);
        }
        return held.add(() -> RECEIVERS.get(job.id() + "/" + pe).accept(parcel));
    }

    synchronized boolean deliver() {
        boolean any = !held.isEmpty();
        while (!held.isEmpty()) {
            held.removeLast().run();
        }
        return any;
    }

    @Override
    public void listen(Consumer<MemorySegment> arrived) {
        RECEIVERS.put(job.id() + "/" + job.myPe(), arrived);
    }
}
