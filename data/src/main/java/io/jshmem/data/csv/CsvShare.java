package io.jshmem.data.csv;

import io.jshmem.data.text.FileShare;
import io.jshmem.data.text.ShareReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;

/** A share of a CSV file, whose header has been found: the rows below that which start in the share's bytes. */
public final class CsvShare {
    private final FileShare share;
    private final Charset charset;
    private final Header header;
    private final Transition transition;

    public CsvShare(FileShare share, Charset charset, List<String> columns) throws IOException {
        this.share = share;
        this.charset = charset;
        header = Header.find(share.file(), charset, columns);
        Transition own = endsWithFile()
                ? Transition.NONE
                : Transition.of(share.file(), header.separator(), Math.max(share.from(), header.end()), share.to());
        transition = startsWithRows() ? Transition.always(CsvState.ROW_START).then(own) : own;
    }

    /** From the state at this share's start to that at the next share's, if that is of the same file. */
    public Transition transition() {
        return transition;
    }

    /** Takes the transitions of the members before this one, joined. */
    public ShareReader<List<String>> open(Transition earlier) throws IOException {
        CsvState atStart = earlier.apply(CsvState.ROW_START);
        long from = startsWithRows() ? header.end() : firstRow(share.from(), atStart, share.to());
        long to;
        if (from >= share.to()) {
            to = from;
        } else {
            to = endsWithFile() ? Long.MAX_VALUE : firstRow(share.to(), transition.apply(atStart), Long.MAX_VALUE);
        }
        return new RowReader(share.file(), charset, header, from, to);
    }

    private boolean startsWithRows() {
        return share.from() <= header.end();
    }

    private boolean endsWithFile() {
        return share.to() >= share.file().size();
    }

    /** A row that is too long has no next one. The member that reads its start refuses it. */
    private long firstRow(long from, CsvState state, long ifNone) throws IOException {
        try (RowScanner rows = new RowScanner(share.file(), header.separator(), from, state)) {
            long start = rows.advanceTo(from);
            return rows.hasEnded() ? ifNone : start;
        }
    }
}
