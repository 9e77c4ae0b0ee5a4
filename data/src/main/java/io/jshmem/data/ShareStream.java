package io.jshmem.data;

import io.jshmem.Team;
import io.jshmem.data.text.FileShare;
import io.jshmem.data.text.ShareReader;
import java.io.IOException;
import java.util.List;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** One member's lines or rows. It reads one file at a time, and has none open once it has ended or failed. */
final class ShareStream<T> implements Spliterator<T> {
    /** Opens the share with this index. */
    interface Opener<T> {
        ShareReader<T> open(int index) throws IOException;
    }

    private record Reading<T>(FileShare share, ShareReader<T> reader, FileEvent event) {}

    private final int pe;
    private final String method;
    private final Agreement call;
    private final List<FileShare> shares;
    private final Opener<T> opener;
    private int opened;
    private @Nullable Reading<T> reading;

    /** Thrown at every later step, so that a caught failure cannot pass for the end of the stream. */
    private @Nullable RuntimeException refusal;

    private ShareStream(Team team, String method, List<FileShare> shares, Opener<T> opener) {
        this.method = method;
        this.shares = shares;
        this.opener = opener;
        pe = team.myPe();
        call = new Agreement(team, method);
    }

    static <T> Stream<T> of(Team team, String method, List<FileShare> shares, Opener<T> opener) {
        ShareStream<T> source = new ShareStream<>(team, method, shares, opener);
        return StreamSupport.stream(source, false).onClose(source::close);
    }

    @Override
    public boolean tryAdvance(Consumer<? super T> action) {
        T next = next();
        if (next != null) {
            action.accept(next);
        }
        return next != null;
    }

    /** A parallel stream would split off batches faster than it uses them, until they fill the heap. */
    @Override
    public @Nullable Spliterator<T> trySplit() {
        return null;
    }

    @Override
    public long estimateSize() {
        return Long.MAX_VALUE;
    }

    @Override
    public int characteristics() {
        return ORDERED | NONNULL;
    }

    private void close() {
        refusal = new IllegalStateException("PE " + pe + ": the stream of " + method + " was closed");
        closeFile();
    }

    private @Nullable T next() {
        try {
            T next = reading == null ? null : reading.reader.next();
            return next != null ? next : firstOfNextFile();
        } catch (IOException e) {
            refusal = call.failure(e);
            closeFile();
            throw refusal;
        }
    }

    private @Nullable T firstOfNextFile() throws IOException {
        if (refusal != null) {
            throw refusal;
        }
        closeFile();
        while (opened < shares.size()) {
            FileShare share = shares.get(opened);
            FileEvent event = new FileEvent(pe, method, share.file().path());
            reading = new Reading<>(share, opener.open(opened++), event);
            T first = reading.reader.next();
            if (first != null) {
                return first;
            }
            closeFile();
        }
        return null;
    }

    private void closeFile() {
        Reading<T> done = reading;
        reading = null;
        if (done != null) {
            done.event.end(done.share.bytes());
            try {
                done.reader.close();
            } catch (IOException e) {
                throw call.failure(e);
            }
        }
    }
}
