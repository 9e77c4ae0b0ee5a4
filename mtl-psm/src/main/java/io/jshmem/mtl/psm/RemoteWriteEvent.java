package io.jshmem.mtl.psm;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** A region's completion event, for Java Flight Recorder. Load it only once a recorder exists: that takes 100 ms. */
@Name("io.jshmem.RemoteWrite")
@Label("Remote Write")
@Description("The last piece of a put has landed in a region that psm serves")
@Category("jshmem")
@StackTrace(false)
final class RemoteWriteEvent extends Event {
    int pe;
    long region;
    long offset;

    @DataAmount
    long length;

    boolean hasImmediate;
    long immediate;

    static void raise(int pe, OpenRegion region, Operation write) {
        RemoteWriteEvent event = new RemoteWriteEvent();
        if (event.shouldCommit()) {
            Operation.Signal signal = write.signal();
            event.pe = pe;
            event.region = region.id();
            event.offset = write.offset();
            event.length = write.byteSize();
            event.hasImmediate = signal != null;
            event.immediate = signal != null ? signal.immediate() : 0;
            event.commit();
        }
    }
}
