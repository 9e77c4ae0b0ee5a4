package io.jshmem.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.Team;
import io.jshmem.data.cells.Box;
import io.jshmem.data.store.Draft;
import io.jshmem.data.store.Durable;
import io.jshmem.data.text.InputFile;
import java.io.BufferedWriter;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/**
 * One call of {@link TextFiles#write}. No member knows its offset before all streams have ended. So each first writes a
 * spool of its own, which has no name once it is open, and then all join those. Compressed spools are a gzip file's parts.
 */
final class TextWrite {
    private static final int BUFFER_BYTES = 1 << 16;

    private final Team team;
    private final Agreement call;
    private final Path file;
    private final Stream<String> lines;

    private TextWrite(Team team, Agreement call, Path file, Stream<String> lines) {
        this.team = team;
        this.call = call;
        this.file = file;
        this.lines = lines;
    }

    static void run(Team team, Path file, Stream<String> lines) {
        Agreement call = new Agreement(team, "TextFiles.write(" + (file == null ? null : file.getFileName()) + ")");
        try (lines) {
            JointFile.replace(team, call, file, new TextWrite(team, call, file, lines)::fill);
        }
    }

    private void fill(Path draft) {
        FileEvent event = new FileEvent(team.myPe(), "TextFiles.write", file);
        try (Opened<FileChannel> spool = new Opened<>(call, () -> Draft.openSpool(draft, team.myPe()))) {
            long bytes = call.get(() -> drain(spool.get()));
            Partition parts = Partition.ofCounts(team, bytes);
            JointFile.Copier packer = (first, count, piece) ->
                    Durable.readFully(spool.get(), ByteBuffer.wrap(piece.bytes(), 0, count), first, draft);
            var _ = new JointFile(team, call, 1, parts.length(), pe -> Box.run(parts.start(pe), parts.count(pe)))
                    .write(draft, new byte[0], packer);
            event.end(bytes);
        }
    }

    private long drain(FileChannel spool) throws IOException {
        Objects.requireNonNull(lines, "lines");
        OutputStream bytes = new LeftOpen(Channels.newOutputStream(spool));
        if (InputFile.isCompressed(file)) {
            bytes = new GZIPOutputStream(bytes, BUFFER_BYTES);
        }
        try (Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8.newEncoder()), BUFFER_BYTES);
                lines) {
            // An iterator would hold all that one step of a flatMap gives, and a parallel stream all that is early.
            lines.sequential().forEachOrdered(line -> writeLine(out, line));
        } catch (CharacterCodingException e) {
            throw unencodable(e);
        }
        return spool.position();
    }

    private void writeLine(Writer out, String line) {
        if (line == null) {
            throw new NullPointerException(call.prefix() + "a line is null");
        }
        try {
            out.write(line);
            out.write('\n');
        } catch (CharacterCodingException e) {
            throw unencodable(e);
        } catch (IOException e) {
            throw call.failure(e);
        }
    }

    private IllegalArgumentException unencodable(CharacterCodingException cause) {
        return new IllegalArgumentException(
                call.prefix() + "a line has half of a surrogate pair, which UTF-8 cannot hold", cause);
    }

    /** Closing the spool would delete it. */
    private static final class LeftOpen extends FilterOutputStream {
        LeftOpen(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] bytes, int at, int length) throws IOException {
            out.write(bytes, at, length);
        }

        @Override
        public void close() {}
    }
}
