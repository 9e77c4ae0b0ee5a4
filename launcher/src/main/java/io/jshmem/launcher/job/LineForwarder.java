package io.jshmem.launcher.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Copies one stream of one PE to the console, byte for byte: in whole lines, and what a pause leaves of a line. */
final class LineForwarder {
    /** A longer line goes out in pieces. */
    static final int LONGEST_LINE = 4 << 20;

    /** How long the start of a line waits for the rest, before it is shown as a prompt. */
    private static final Duration PAUSE = Duration.ofMillis(40);

    /** Output that stops at a multiple of this was cut by a full buffer, and is no prompt. */
    private static final int BLOCK_BYTES = 4096;

    /** How long a pipe may be silent after the job's end, held open by a process that a PE left behind. */
    private static final Duration SILENCE = Duration.ofMillis(500);

    private static final long NOT_READING = Long.MIN_VALUE;

    private final InputStream source;
    private final byte[] tag;
    private final Console.Source console;
    private final OutputStream copy;
    private final Thread thread = Thread.ofPlatform().daemon().name("output").unstarted(this::forward);
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private boolean atLineStart = true;
    private long pendingSince;
    private volatile long readingSince = NOT_READING;

    private LineForwarder(InputStream source, String tag, Console.Outlet outlet, OutputStream copy) {
        this.source = source;
        this.tag = tag.getBytes(US_ASCII);
        this.console = outlet.newSource(this.tag);
        this.copy = copy;
    }

    /** {@code copy} gets the bytes as they come, without tags. */
    static LineForwarder start(InputStream source, String tag, Console.Outlet outlet, OutputStream copy) {
        LineForwarder forwarder = new LineForwarder(source, tag, outlet, copy);
        forwarder.thread.start();
        return forwarder;
    }

    /** Waits for the stream's end, however slowly the console takes it. {@code jobEnd} is a {@code nanoTime}. */
    void drain(long jobEnd) throws InterruptedException {
        while (!thread.join(Duration.ofMillis(10))) {
            long since = readingSince;
            if (since != NOT_READING && System.nanoTime() - Math.max(since, jobEnd) > SILENCE.toNanos()) {
                end();
                return;
            }
        }
    }

    private void forward() {
        byte[] buffer = new byte[32 * 1024];
        try (copy) {
            for (int count = read(buffer); count >= 0; count = read(buffer)) {
                copy.write(buffer, 0, count);
                accept(buffer, count);
                if (count % BLOCK_BYTES != 0) {
                    showPromptUnlessMoreComes();
                }
            }
        } catch (IOException _) {
            // The JDK closes the pipe of a process that has ended.
        }
        end();
    }

    private void showPromptUnlessMoreComes() throws IOException {
        while (pending.size() > 0) {
            if (System.nanoTime() - pendingSince > PAUSE.toNanos()) {
                flush();
            } else if (source.available() > 0) {
                return;
            } else {
                // A pipe cannot be read with a time limit.
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    private void end() {
        flush();
        console.end();
    }

    private int read(byte[] buffer) throws IOException {
        readingSince = System.nanoTime();
        try {
            return source.read(buffer);
        } finally {
            readingSince = NOT_READING;
        }
    }

    private synchronized void accept(byte[] buffer, int count) {
        int start = 0;
        for (int i = 0; i < count; i++) {
            if (buffer[i] == '\n') {
                append(buffer, start, i + 1);
                start = i + 1;
            }
        }
        if (start > 0) {
            flush();
        }
        append(buffer, start, count);
        if (pending.size() > LONGEST_LINE) {
            flush();
        }
    }

    private void append(byte[] buffer, int from, int to) {
        if (from < to) {
            if (pending.size() == 0) {
                pendingSince = System.nanoTime();
            }
            if (atLineStart) {
                pending.writeBytes(tag);
            }
            pending.write(buffer, from, to - from);
            atLineStart = buffer[to - 1] == '\n';
        }
    }

    private synchronized void flush() {
        console.write(pending.toByteArray());
        pending.reset();
    }
}
