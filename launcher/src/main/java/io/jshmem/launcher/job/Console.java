package io.jshmem.launcher.job;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's standard output and error, on which the lines of many sources never mix.
 *
 * <p>A source may leave a line open, as a prompt does. The others then wait a short while for its end. After that they
 * break the line, and its rest comes on a line of its own.
 */
final class Console {
    /** How long an open line keeps the other sources waiting, counted from its start. */
    static final Duration RIGHT_OF_WAY = Duration.ofSeconds(1);

    final Outlet out;
    final Outlet err;
    private final Source own;
    private final Consumer<IOException> onFailure;
    private final ExecutorService speaker =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

    Console(OutputStream out, OutputStream err, boolean sameFile, Consumer<IOException> onFailure) {
        this.out = new Outlet(out, new OpenLine());
        this.err = new Outlet(err, sameFile ? this.out.line : new OpenLine());
        this.own = this.err.newSource(new byte[0]);
        this.onFailure = onFailure;
    }

    static Console ofThisProcess(Consumer<IOException> onFailure) {
        boolean sameFile;
        try {
            sameFile = Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"));
        } catch (IOException _) {
            sameFile = false;
        }
        return new Console(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                sameFile,
                onFailure);
    }

    /** Prints a message of the launcher's own. It returns at once, so a reader that stalls cannot delay a kill. */
    void say(String message) {
        byte[] bytes = ("jshmem: " + message + "\n").getBytes(System.err.charset());
        speaker.execute(() -> own.write(bytes));
    }

    /** Some of the job's output cannot be written. */
    void failed(IOException cause) {
        onFailure.accept(cause);
    }

    /** Waits until all has been said. */
    void finish() {
        speaker.close();
    }

    /** Who has left the last line of a file unfinished, and until when that holds up the others. */
    private static final class OpenLine {
        @Nullable
        Source owner;

        long guardedUntil;
    }

    /** One of the two streams. */
    final class Outlet {
        private final OutputStream stream;
        private final OpenLine line;
        private boolean broken;

        private Outlet(OutputStream stream, OpenLine line) {
            this.stream = stream;
            this.line = line;
        }

        /** {@code tag} is repeated ahead of the rest of a broken line. The caller tags all other lines. */
        Source newSource(byte[] tag) {
            return new Source(this, tag);
        }
    }

    /** One stream of one PE, or the launcher itself. */
    @SuppressWarnings("ReferenceEquality")
    final class Source {
        private final Outlet outlet;
        private final OpenLine line;
        private final byte[] tag;
        private boolean midLine;

        private Source(Outlet outlet, byte[] tag) {
            this.outlet = outlet;
            this.line = outlet.line;
            this.tag = tag;
        }

        void write(byte[] bytes) {
            if (bytes.length == 0) {
                return;
            }
            // Both streams share the lock, since they may lead to one pipe.
            synchronized (Console.this) {
                awaitTurn();
                try {
                    if (!outlet.broken) {
                        put(bytes);
                    }
                } catch (IOException e) {
                    outlet.broken = true;
                    failed(e);
                }
                Console.this.notifyAll();
            }
        }

        /** No more will come, so nobody need wait for the end of its line. */
        void end() {
            synchronized (Console.this) {
                if (line.owner == this) {
                    line.guardedUntil = System.nanoTime();
                    Console.this.notifyAll();
                }
            }
        }

        private void awaitTurn() {
            try {
                while (line.owner != null && line.owner != this && line.guardedUntil - System.nanoTime() > 0) {
                    TimeUnit.NANOSECONDS.timedWait(Console.this, line.guardedUntil - System.nanoTime());
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }

        private void put(byte[] bytes) throws IOException {
            boolean wasBroken = midLine && line.owner != this;
            // The break has ended the line already.
            int from = wasBroken && bytes[0] == '\n' ? 1 : 0;
            boolean startsLine = !midLine || hasLineEnd(bytes);
            midLine = bytes[bytes.length - 1] != '\n';
            if (from == bytes.length) {
                return;
            }
            if (line.owner != null && line.owner != this) {
                outlet.stream.write('\n');
            }
            if (wasBroken && from == 0) {
                outlet.stream.write(tag);
            }
            outlet.stream.write(bytes, from, bytes.length - from);
            line.owner = midLine ? this : null;
            // A line is guarded only once, or a progress bar would throttle the other PEs for as long as it runs.
            if (midLine && startsLine) {
                line.guardedUntil = System.nanoTime() + RIGHT_OF_WAY.toNanos();
            } else if (wasBroken) {
                line.guardedUntil = System.nanoTime();
            }
        }

        private static boolean hasLineEnd(byte[] bytes) {
            for (int i = bytes.length - 1; i >= 0; i--) {
                if (bytes[i] == '\n') {
                    return true;
                }
            }
            return false;
        }
    }
}
