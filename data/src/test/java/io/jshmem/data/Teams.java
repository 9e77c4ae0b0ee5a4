package io.jshmem.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.jshmem.CollectiveMismatchException;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.Team;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the module's tests share. */
final class Teams {
    interface Body {
        void run(Team team) throws Exception;
    }

    private Teams() {}

    /** Runs on worlds of one, two and five PEs, and on a sub-team of three whose order is the world's reversed. */
    static void onTeams(Body body) {
        for (int pes : new int[] {1, 2, 5}) {
            Shmem.runThreads(pes, shmem -> body.run(shmem.world()));
        }
        Shmem.runThreads(5, shmem -> {
            Optional<Team> team = shmem.world().splitStrided(4, -2, 3);
            if (team.isPresent()) {
                body.run(team.get());
            }
        });
    }

    static byte[] gzip(byte[] content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(content);
        }
        return bytes.toByteArray();
    }

    static byte[] gzip(String text) throws IOException {
        return gzip(text.getBytes(UTF_8));
    }

    /** The fewest bytes that this thread allocates in any of so many runs. */
    static long leastGarbage(int runs, Runnable action) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int i = 0; i < runs; i++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            action.run();
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        return least;
    }

    /** The culprit gets its own exception, the others one that quotes it, and the team stays usable. */
    static void failsOn(int culprit, Team team, Class<? extends Throwable> type, String text, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOf(team.myPe() == culprit ? type : CollectiveMismatchException.class)
                .hasMessageContaining(text);
        assertThat(team.allReduce(Op.SUM, 1L)).isEqualTo(team.nPes());
    }
}
