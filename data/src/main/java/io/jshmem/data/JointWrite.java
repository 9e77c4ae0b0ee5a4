package io.jshmem.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jshmem.Op;
import io.jshmem.Team;
import io.jshmem.data.store.Durable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * One call of {@link TextFiles#write}. The text grows in a hidden draft beside the file, which takes the file's place
 * at the end. Member 0 writes straight into the draft. The others cannot know their offsets before all streams have
 * ended, so each first writes a file of its own, which has no name once it is open, and then copies that.
 */
final class JointWrite {
    private final Team team;
    private final Agreement call;
    private final Path target;
    private final Path draft;

    private JointWrite(Team team, Agreement call, Path target, Path draft) {
        this.team = team;
        this.call = call;
        this.target = target;
        this.draft = draft;
    }

    static void run(Team team, Path file, Stream<String> lines) {
        Agreement call = new Agreement(team, "TextFiles.write(" + (file == null ? null : file.getFileName()) + ")");
        try (lines) {
            Path target = call.get(() -> {
                Objects.requireNonNull(lines, "lines");
                return targetOf(Objects.requireNonNull(file, "file"));
            });
            FileEvent event = new FileEvent(team.myPe(), "TextFiles.write", target);
            Path draft = target.resolveSibling(call.fromFirst(String.class, () -> createDraft(target)));
            JointWrite write = new JointWrite(team, call, target, draft);
            call.orElseUndo(() -> event.end(write.fillAndPublish(lines)), () -> Files.deleteIfExists(draft));
        }
    }

    /** Through a symbolic link, as any other writer would go. */
    private static Path targetOf(Path file) throws IOException {
        if (!Files.exists(file)) {
            Path folder = Durable.folderOf(file);
            if (!Files.isDirectory(folder)) {
                throw new IOException("cannot write " + file + ": there is no folder " + folder + ". Create it first.");
            }
            return file.toAbsolutePath();
        } else if (!Files.isRegularFile(file)) {
            throw new IOException(file + " is a folder, a pipe or a device. Name a file.");
        }
        return file.toRealPath();
    }

    private static String createDraft(Path target) throws IOException {
        String name = ".jshmem-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp";
        Files.createFile(target.resolveSibling(name));
        return name;
    }

    private long fillAndPublish(Stream<String> lines) {
        boolean first = team.myPe() == 0;
        Path own = draft.resolveSibling(draft.getFileName() + "." + team.myPe());
        try (OpenFiles open = new OpenFiles()) {
            FileChannel whole = call.get(() -> open.add(openDraft()));
            FileChannel part = call.get(() -> {
                FileChannel channel =
                        first ? whole : open.add(FileChannel.open(own, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE));
                // The draft is as private as the file that it replaces, before any text is in it.
                if (first && Files.exists(target)) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
                }
                return channel;
            });
            long bytes = call.get(() -> drain(lines, part));
            long offset = team.exclusiveScan(Op.SUM, bytes);
            call.run(() -> {
                if (!first) {
                    copy(part, bytes, whole.position(offset));
                }
                whole.force(false);
                open.closeAll();
            });
            call.runOnFirst(() -> Durable.rename(draft, target));
            return bytes;
        }
    }

    private FileChannel openDraft() throws IOException {
        try {
            return FileChannel.open(draft, WRITE);
        } catch (NoSuchFileException e) {
            throw Durable.notShared(draft, e);
        }
    }

    private long drain(Stream<String> lines, FileChannel channel) throws IOException {
        Writer out = new BufferedWriter(Channels.newWriter(channel, UTF_8.newEncoder(), 1 << 16));
        try (lines) {
            // An iterator would hold all that one step of a flatMap gives.
            lines.forEachOrdered(line -> writeLine(out, line));
        }
        try {
            out.flush();
        } catch (CharacterCodingException e) {
            throw unencodable(e);
        }
        return channel.position();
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

    private static void copy(FileChannel part, long bytes, FileChannel whole) throws IOException {
        for (long done = 0; done < bytes; ) {
            long count = part.transferTo(done, bytes - done, whole);
            if (count <= 0) {
                throw new IOException("only " + done + " of this PE's " + bytes + " bytes could be copied");
            }
            done += count;
        }
    }

    /** Channels that are opened in one step of a collective and used in later ones, any of which may fail. */
    private static final class OpenFiles implements AutoCloseable {
        private final List<FileChannel> channels = new ArrayList<>();

        FileChannel add(FileChannel channel) {
            channels.add(channel);
            return channel;
        }

        void closeAll() throws IOException {
            while (!channels.isEmpty()) {
                channels.removeLast().close();
            }
        }

        /** Any that are left belong to a call that is failing already, for a reason that matters more. */
        @Override
        public void close() {
            try {
                closeAll();
            } catch (IOException _) {
                close();
            }
        }
    }
}
