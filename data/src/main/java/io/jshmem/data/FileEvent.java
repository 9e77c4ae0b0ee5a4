package io.jshmem.data;

import java.nio.file.Path;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** Times file work for Java Flight Recorder. The event's class loads only once a recorder exists, which is slow. */
final class FileEvent {
    private final @Nullable Event begun;

    FileEvent(int pe, String call, Path path) {
        begun = FlightRecorder.isInitialized() ? FileWork.start(pe, call, path) : null;
    }

    /** The bytes are this member's. */
    void end(long bytes) {
        if (begun != null) {
            ((FileWork) begun).bytes = bytes;
            begun.commit();
        }
    }

    @Name("io.jshmem.FileWork")
    @Label("File Work")
    @Category("jshmem")
    @Threshold("2 ms")
    static final class FileWork extends Event {
        int pe;
        String call = "";
        String path = "";

        @DataAmount
        long bytes;

        static Event start(int pe, String call, Path path) {
            FileWork event = new FileWork();
            event.pe = pe;
            event.call = call;
            event.path = path.toString();
            event.begin();
            return event;
        }
    }
}
