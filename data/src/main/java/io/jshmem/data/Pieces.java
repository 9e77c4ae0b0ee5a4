package io.jshmem.data;

import io.jshmem.Mailbox;
import io.jshmem.Team;
import io.jshmem.WaitInterruptedException;
import java.util.Arrays;

/** Mail of packed bytes, for calls that know what each member will send. Its waits ignore interrupts, as a collective's do. */
final class Pieces {
    private final Mailbox<byte[]> mailbox;

    /** Collective. */
    Pieces(Team team) {
        mailbox = team.newMailbox(byte[].class);
    }

    void send(int pe, byte[] bytes, int at, int count) {
        mailbox.send(pe, Arrays.copyOfRange(bytes, at, at + count));
    }

    /** Returns the piece's length. */
    int receive(int pe, byte[] bytes, int at) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    byte[] piece = mailbox.receive(pe);
                    System.arraycopy(piece, 0, bytes, at, piece.length);
                    return piece.length;
                } catch (WaitInterruptedException _) {
                    interrupted |= Thread.interrupted();
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Collective. */
    void destroy() {
        mailbox.destroy();
    }
}
