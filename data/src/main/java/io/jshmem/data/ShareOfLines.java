package io.jshmem.data;

import io.jshmem.data.text.FileShare;
import io.jshmem.data.text.LineReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One member's lines. It has one file open at a time, and none once it has ended or failed. */
final class ShareOfLines extends Spliterators.AbstractSpliterator<String> {
    private record Reading(FileShare share, LineReader reader, FileEvent event) {}

    private final Iterator<FileShare> shares;
    private final Charset charset;
    private final int headerLines;
    private final int pe;
    private final Function<IOException, UncheckedIOException> explain;
    private @Nullable Reading reading;

    /** Thrown at every later step, so that a caught failure cannot pass for the end of the lines. */
    private @Nullable RuntimeException refusal;

    ShareOfLines(
            List<FileShare> shares,
            Charset charset,
            int headerLines,
            int pe,
            Function<IOException, UncheckedIOException> explain) {
        super(Long.MAX_VALUE, ORDERED | NONNULL);
        this.shares = shares.iterator();
        this.charset = charset;
        this.headerLines = headerLines;
        this.pe = pe;
        this.explain = explain;
    }

    @Override
    public boolean tryAdvance(Consumer<? super String> action) {
        String line = next();
        if (line != null) {
            action.accept(line);
        }
        return line != null;
    }

    void close() {
        refusal = new IllegalStateException("PE " + pe + ": the stream of TextFiles.lines was closed");
        closeFile();
    }

    private @Nullable String next() {
        try {
            String line = reading == null ? null : reading.reader.next();
            return line != null ? line : firstOfNextFile();
        } catch (IOException e) {
            refusal = explain.apply(e);
            closeFile();
            throw refusal;
        }
    }

    private @Nullable String firstOfNextFile() throws IOException {
        if (refusal != null) {
            throw refusal;
        }
        closeFile();
        while (shares.hasNext()) {
            FileShare share = shares.next();
            FileEvent event = new FileEvent(pe, "TextFiles.lines", share.file().path());
            reading = new Reading(share, LineReader.open(share, charset, headerLines), event);
            String line = reading.reader.next();
            if (line != null) {
                return line;
            }
            closeFile();
        }
        return null;
    }

    private void closeFile() {
        Reading done = reading;
        reading = null;
        if (done != null) {
            done.event.end(done.share.bytes());
            try {
                done.reader.close();
            } catch (IOException e) {
                throw explain.apply(e);
            }
        }
    }
}
