package io.jshmem.launcher.job;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The launcher's standard output and error. They share a lock, since both may lead to one pipe. */
final class Console {
    final Outlet out;
    final Outlet err;
    private final Consumer<IOException> onFailure;
    private final ExecutorService speaker =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

    Console(OutputStream out, OutputStream err, Consumer<IOException> onFailure) {
        this.out = new Outlet(out);
        this.err = new Outlet(err);
        this.onFailure = onFailure;
    }

    /** Prints a message of the launcher's own. It returns at once, so a reader that stalls cannot delay a kill. */
    void say(String message) {
        byte[] bytes = ("jshmem: " + message + "\n").getBytes(System.err.charset());
        speaker.execute(() -> err.write(this, bytes));
    }

    /** Waits until all has been said. */
    void finish() {
        speaker.close();
    }

    /** One of the two streams. */
    final class Outlet {
        private final OutputStream stream;
        private @Nullable Object midLine;
        private boolean broken;

        private Outlet(OutputStream stream) {
            this.stream = stream;
        }

        /** Bytes that do not end a line are kept apart from those of the next {@code writer}. */
        void write(Object writer, byte[] bytes) {
            synchronized (Console.this) {
                if (broken || bytes.length == 0) {
                    return;
                }
                try {
                    if (midLine != null && !midLine.equals(writer)) {
                        stream.write('\n');
                    }
                    stream.write(bytes);
                    midLine = bytes[bytes.length - 1] == '\n' ? null : writer;
                } catch (IOException e) {
                    broken = true;
                    onFailure.accept(e);
                }
            }
        }
    }
}
