package io.jshmem.data;

import io.jshmem.Mailbox;
import io.jshmem.Team;
import io.jshmem.WaitInterruptedException;
import io.jshmem.data.cells.Packed;

/** Mail of packed bytes, for calls that know what each member will send. Its waits ignore interrupts, as a collective's do. */
final class Pieces {
    private static final long MOST_AHEAD = 1 << 30;

    private final Mailbox<byte[]> mailbox;

    /** Collective. Up to {@code bytesAhead} can be sent to a member that computes, without waiting for it. */
    Pieces(Team team, String name, long bytesAhead) {
        mailbox = team.newMailbox(byte[].class).named(name).sendAhead(Math.min(bytesAhead, MOST_AHEAD));
    }

    /** Refuses another thread, a call in a receiver, and a mailbox or a team that was destroyed. */
    void requireUsable() {
        mailbox.poll();
    }

    void send(int pe, Packed piece, int bytes) {
        mailbox.send(pe, piece.bytes(), 0, bytes);
    }

    void flush() {
        mailbox.flush();
    }

    void receive(int pe, Packed into) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    var _ = mailbox.receive(pe, into.bytes(), 0);
                    return;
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
