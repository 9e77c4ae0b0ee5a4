package io.jshmem.launcher.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;

/** Copies one stream of one PE to the console in whole lines, byte for byte. */
final class LineForwarder {
    /** A longer line goes out in pieces. */
    static final int LONGEST_LINE = 4 << 20;

    /** How long a pipe may be silent after the job's end, held open by a process that a PE left behind. */
    private static final Duration SILENCE = Duration.ofMillis(500);

    private static final long NOT_READING = Long.MIN_VALUE;

    private final InputStream source;
    private final byte[] tag;
    private final Console.Outlet outlet;
    private final Thread thread = Thread.ofPlatform().daemon().name("output").unstarted(this::forward);
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private boolean atLineStart = true;
    private volatile long readingSince = NOT_READING;

    private LineForwarder(InputStream source, String tag, Console.Outlet outlet) {
        this.source = source;
        this.tag = tag.getBytes(US_ASCII);
        this.outlet = outlet;
    }

    static LineForwarder start(InputStream source, String tag, Console.Outlet outlet) {
        LineForwarder forwarder = new LineForwarder(source, tag, outlet);
        forwarder.thread.start();
        return forwarder;
    }

    /** Waits for the stream's end, however slowly the console takes it. {@code jobEnd} is a {@code nanoTime}. */
    void drain(long jobEnd) throws InterruptedException {
        while (!thread.join(Duration.ofMillis(10))) {
            long since = readingSince;
            if (since != NOT_READING && System.nanoTime() - Math.max(since, jobEnd) > SILENCE.toNanos()) {
                flush();
                return;
            }
        }
    }

    private void forward() {
        byte[] buffer = new byte[32 * 1024];
        try {
            for (int count = read(buffer); count >= 0; count = read(buffer)) {
                accept(buffer, count);
            }
        } catch (IOException _) {
            // The JDK closes the pipe of a process that has ended.
        }
        flush();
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
            if (atLineStart) {
                pending.writeBytes(tag);
            }
            pending.write(buffer, from, to - from);
            atLineStart = buffer[to - 1] == '\n';
        }
    }

    private synchronized void flush() {
        outlet.write(this, pending.toByteArray());
        pending.reset();
    }
}
