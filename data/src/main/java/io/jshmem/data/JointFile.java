package io.jshmem.data;

import static java.nio.file.StandardOpenOption.WRITE;

import io.jshmem.Team;
import io.jshmem.data.cells.Box;
import io.jshmem.data.cells.Packed;
import io.jshmem.data.store.Checksum;
import io.jshmem.data.store.Draft;
import io.jshmem.data.store.Durable;
import io.jshmem.data.text.InputFile;
import io.jshmem.data.text.ListedBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One write or read of a file whose elements are spread over a team, in ROMIO's two phases. The file is cut into one
 * <i>domain</i> for each member, about as large as what that member holds. In each round a member collects one
 * <i>window</i> of its domain from those that hold its elements, and writes it; a read goes the other way.
 *
 * <p>A window that is written starts at a multiple of its size, so no two members write into one page. An NFS client
 * writes whole pages, and would blank its neighbour's bytes.
 */
final class JointFile {
    static final int WINDOW_BYTES = 1 << 20;

    /** A vote makes all members wait for the slowest disk, so they learn of a failure only this often. */
    private static final int ROUNDS_PER_VOTE = 64;

    /** Copies between bytes and {@code count} of this member's elements, numbered in the file's order. */
    interface Copier {
        void copy(long first, int count, Packed piece) throws IOException;
    }

    private final Team team;
    private final Agreement call;
    private final int width;
    private final int me;

    /** Where each member's elements lie among the file's. */
    private final List<Box> holdings;

    private final long length;

    /** The width is an element's, in bytes. */
    JointFile(Team team, Agreement call, int width, long length, IntFunction<Box> holdingOf) {
        this.team = team;
        this.call = call;
        this.width = width;
        this.length = length;
        me = team.myPe();
        holdings = IntStream.range(0, team.nPes()).mapToObj(holdingOf).toList();
    }

    /** Collective. Has a draft filled, which then takes the file's place. A failure on any member keeps the old file. */
    static void replace(Team team, Agreement call, Path file, Consumer<Path> fill) {
        Path target = call.get(() -> Draft.targetOf(Objects.requireNonNull(file, "file")));
        Path draft = target.resolveSibling(call.fromFirst(String.class, () -> Draft.create(target)));
        call.orElseUndo(
                () -> {
                    fill.accept(draft);
                    call.runOnFirst(() -> Durable.rename(draft, target));
                },
                () -> Draft.discard(draft));
    }

    /**
     * Collective. Fills and syncs an empty file that member 0 has made. The header is a whole number of elements long.
     * Returns the checksum of this member's domain.
     */
    Checksum write(Path file, byte[] header, Copier packer) {
        try (Opened<FileChannel> out = new Opened<>(call, () -> Durable.openShared(file, WRITE))) {
            Rounds rounds = new Rounds(-header.length / width, WINDOW_BYTES / width, packer);
            CRC32C crc = new CRC32C();
            rounds.run(round -> {
                rounds.collect(round);
                rounds.attempt(() -> {
                    int bytes = rounds.windowBytes(round);
                    long position = header.length + rounds.start(me, round) * width;
                    if (position == 0) {
                        System.arraycopy(header, 0, rounds.window, 0, header.length);
                    }
                    crc.update(rounds.window, 0, bytes);
                    Durable.writeFully(out.get(), ByteBuffer.wrap(rounds.window, 0, bytes), position, file);
                });
            });
            call.run(() -> {
                if (rounds.domainLength(me) > 0) {
                    out.get().force(false);
                }
                out.get().close();
            });
            return new Checksum((int) crc.getValue(), rounds.domainLength(me) * width);
        }
    }

    /** Collective. The elements start at the byte offset {@code origin}. */
    void read(InputFile file, long origin, Copier unpacker) {
        try (Opened<ListedBytes> in = new Opened<>(call, () -> new ListedBytes(file))) {
            Rounds rounds = new Rounds(0, 1, unpacker);
            rounds.run(round -> {
                rounds.attempt(() -> {
                    in.get().seek(origin + rounds.start(me, round) * width);
                    in.get().readNBytes(rounds.window, 0, rounds.windowBytes(round));
                });
                rounds.distribute(round);
            });
        }
    }

    /** The domains and windows of one call. Places count elements, so a header's are negative. */
    private final class Rounds {
        private final long[] domains = new long[holdings.size() + 1];
        private final Copier copier;
        private final byte[] window;
        private final Packed piece;
        private final Pieces mail = new Pieces(team, "JointFile", WINDOW_BYTES);
        private int pieceAt;

        /** It waits for the next vote: the others expect this member's pieces. */
        private @Nullable Throwable failure;

        Rounds(long first, int alignment, Copier copier) {
            this.copier = copier;
            domains[0] = first;
            long held = 0;
            for (int pe = 1; pe < domains.length; pe++) {
                held += holdings.get(pe - 1).size();
                domains[pe] = Math.min(length, first + Math.ceilDiv(held - first, alignment) * alignment);
            }
            window = new byte[(int) Math.min(WINDOW_BYTES, (length - first) * width)];
            piece = Packed.ofBytes(window.length);
        }

        void run(LongConsumer round) {
            long longest = IntStream.range(0, holdings.size())
                    .mapToLong(this::domainLength)
                    .max()
                    .orElseThrow();
            try {
                for (long i = 0; i < Math.ceilDiv(longest * width, WINDOW_BYTES); i++) {
                    round.accept(i);
                    if (i % ROUNDS_PER_VOTE == ROUNDS_PER_VOTE - 1) {
                        call.run(this::throwFailure);
                    }
                }
                call.run(this::throwFailure);
            } finally {
                mail.destroy();
            }
        }

        long domainLength(int pe) {
            return domains[pe + 1] - domains[pe];
        }

        long start(int pe, long round) {
            return Math.min(domains[pe] + round * (WINDOW_BYTES / width), domains[pe + 1]);
        }

        int windowBytes(long round) {
            return (int) (start(me, round + 1) - start(me, round)) * width;
        }

        /** Fills this member's window. */
        void collect(long round) {
            for (int step = 0; step < holdings.size(); step++) {
                int owner = (me + step) % holdings.size();
                int holder = Math.floorMod(me - step, holdings.size());
                int bytes = copyOwn(owner, round);
                if (step > 0 && bytes > 0) {
                    mail.send(owner, piece, bytes);
                }
                if (shared(holder, me, round) > 0) {
                    if (step > 0) {
                        mail.receive(holder, piece);
                    }
                    copyWindow(holder, round, true);
                }
            }
        }

        void distribute(long round) {
            for (int step = 0; step < holdings.size(); step++) {
                int holder = (me + step) % holdings.size();
                int owner = Math.floorMod(me - step, holdings.size());
                copyWindow(holder, round, false);
                if (step > 0 && pieceAt > 0) {
                    mail.send(holder, piece, pieceAt);
                }
                if (step > 0 && shared(me, owner, round) > 0) {
                    mail.receive(owner, piece);
                }
                copyOwn(owner, round);
            }
        }

        /** How many of a holder's elements lie in an owner's window. */
        private int shared(int holder, int owner, long round) {
            Box held = holdings.get(holder);
            return (int) (held.countBefore(start(owner, round + 1)) - held.countBefore(start(owner, round)));
        }

        /** Between the piece, and this member's elements in an owner's window. Returns their bytes. */
        private int copyOwn(int owner, long round) {
            int count = shared(me, owner, round);
            if (count > 0) {
                attempt(() -> copier.copy(holdings.get(me).countBefore(start(owner, round)), count, piece));
            }
            return count * width;
        }

        /** Does nothing after a failure. */
        void attempt(Agreement.Action step) {
            // An interrupt would close the file.
            boolean interrupted = Thread.interrupted();
            try {
                if (failure == null) {
                    step.run();
                }
            } catch (IOException | RuntimeException | Error e) {
                failure = e;
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }

        /** Between the piece, and the places of a holder's elements in this member's window. */
        private void copyWindow(int holder, long round, boolean intoWindow) {
            long start = start(me, round);
            Box held = holdings.get(holder);
            pieceAt = 0;
            held.forEachRow(held.countBefore(start), shared(holder, me, round), (place, step, count) -> {
                int run = step == 1 ? count : 1;
                for (int i = 0; i < count; i += run, pieceAt += run * width) {
                    int at = (int) (place + i * step - start) * width;
                    if (intoWindow) {
                        System.arraycopy(piece.bytes(), pieceAt, window, at, run * width);
                    } else {
                        System.arraycopy(window, at, piece.bytes(), pieceAt, run * width);
                    }
                }
            });
        }

        private void throwFailure() throws IOException {
            switch (failure) {
                case null -> {}
                case IOException e -> throw e;
                case Error e -> throw e;
                default -> throw (RuntimeException) failure;
            }
        }
    }
}
