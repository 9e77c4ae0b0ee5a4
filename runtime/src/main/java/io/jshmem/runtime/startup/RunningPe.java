package io.jshmem.runtime.startup;

import io.jshmem.JobExitException;
import io.jshmem.mca.Wiring;
import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.memory.Memory;
import io.jshmem.runtime.message.PostOffice;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.runtime.progress.RemoteFailure;
import io.jshmem.runtime.rma.Streams;
import io.jshmem.runtime.team.Teams;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.bootstrap.Bootstrap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A running PE: its parts, and the three ways in which it ends. */
public record RunningPe(
        Job job,
        Bootstrap bootstrap,
        Wiring wiring,
        Health health,
        ProgressLoop waits,
        Links links,
        Streams streams,
        Teams teams,
        Memory memory,
        PostOffice post,
        Supplier<Map<String, Long>> componentCounters,
        @Nullable Profile profile) {

    /** The totals of the components and of the runtime itself. */
    public Map<String, Long> counters() {
        Map<String, Long> all = componentCounters.get();
        all.put("runtime.link.parcels", links.parcels());
        all.put("runtime.mail.messages", post.messagesSent());
        all.put("runtime.mail.spilled-bytes", post.spilledBytes());
        all.put("runtime.batch.operations", streams.batches().operations());
        all.put("runtime.batch.batches", streams.batches().sent());
        return all;
    }

    /**
     * Leaves the job together with the other PEs. After a mismatch the PE still runs.
     *
     * @return what to throw for mail that nobody handled
     */
    public Optional<IllegalStateException> shutdown() {
        teams.world().barrier(() -> "shutdown()", streams::quietAll);
        Optional<IllegalStateException> lostMail = post.endAll();
        memory.endAll();
        // A set status would close the launcher's channel under us.
        boolean interrupted = Thread.interrupted();
        try {
            // Our last message of that barrier may still be on its way.
            streams.quietInternal();
            if (profile != null) {
                profile.publish(streams.routes(), counters());
            }
            bootstrap.fence();
            if (profile != null && job.myPe() == 0) {
                profile.writeReport();
            }
            bootstrap.finish();
            release();
            return lostMail;
        } catch (ComponentException e) {
            throw ComponentErrors.translate(health, e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Leaves alone, because the program threw {@code cause}. */
    public void fail(Throwable cause) {
        health.releaseReserve();
        RemoteFailure.deferToOrigin(cause);
        try {
            try {
                bootstrap.fail(cause);
            } finally {
                release();
            }
        } catch (RuntimeException e) {
            cause.addSuppressed(e);
        }
    }

    /** Ends all PEs. It returns, with the exception to throw, only where they are threads. */
    public JobExitException exit(int status) {
        Health.flushOutput();
        bootstrap.abort(status);
        health.exitRequested(status);
        return new JobExitException(status);
    }

    private void release() {
        try (Wiring _ = wiring;
                Memory _ = memory) {
            health.shutDown();
            waits.stop();
            links.close();
            post.abandonAll();
            streams.closeAll();
        }
    }
}
