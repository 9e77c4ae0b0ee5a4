package io.jshmem.runtime.profile;

import java.util.function.Supplier;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** Events for Java Flight Recorder. Their classes load only once a recorder exists, since that takes 100 ms. */
public final class FlightEvents {
    /** A shorter wait that went to sleep did so for want of a core. */
    private static final long LONG_WAIT_NANOS = 2_000_000;

    private FlightEvents() {}

    /** Starts timing a collective; null if nobody records. */
    public static @Nullable Event collectiveBegins() {
        return FlightRecorder.isInitialized() ? Collective.start() : null;
    }

    public static void collectiveEnds(Event begun, int pe, String team, Supplier<String> call) {
        Collective event = (Collective) begun;
        if (event.shouldCommit()) {
            event.pe = pe;
            event.team = team;
            event.call = call.get();
            event.commit();
        }
    }

    public static void waited(int pe, WaitCause cause, long nanos) {
        if (nanos >= LONG_WAIT_NANOS && FlightRecorder.isInitialized()) {
            LongWait event = new LongWait();
            event.pe = pe;
            event.cause = cause.name();
            event.waited = nanos;
            event.commit();
        }
    }

    public static void heapGrew(int pe, long requestBytes, long segmentBytes) {
        if (FlightRecorder.isInitialized()) {
            HeapGrowth event = new HeapGrowth();
            event.pe = pe;
            event.request = requestBytes;
            event.segment = segmentBytes;
            event.commit();
        }
    }

    @Name("io.jshmem.Collective")
    @Label("Collective")
    @Category("jshmem")
    static final class Collective extends Event {
        int pe;
        String team = "";
        String call = "";

        static Event start() {
            Collective event = new Collective();
            event.begin();
            return event;
        }
    }

    @Name("io.jshmem.LongWait")
    @Label("Long Wait")
    @Category("jshmem")
    static final class LongWait extends Event {
        int pe;
        String cause = "";

        @Timespan
        long waited;
    }

    @Name("io.jshmem.HeapGrowth")
    @Label("Heap Growth")
    @Category("jshmem")
    static final class HeapGrowth extends Event {
        int pe;

        @DataAmount
        long request;

        @DataAmount
        long segment;
    }
}
