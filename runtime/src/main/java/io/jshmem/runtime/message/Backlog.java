package io.jshmem.runtime.message;

/** The bytes of mail that a PE has taken from its senders without handling them: {@code runtime.mailbox.max-backlog}. */
final class Backlog {
    private final long maxBytes;
    private long bytes;

    Backlog(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    long maxBytes() {
        return maxBytes;
    }

    /** One mailbox's part. */
    final class Account {
        private long own;
        private boolean closed;

        /** One message always fits. */
        boolean tryReserve(long more) {
            synchronized (Backlog.this) {
                boolean fits = bytes == 0 || bytes + more <= maxBytes;
                if (fits) {
                    reserve(more);
                }
                return fits;
            }
        }

        void reserve(long more) {
            synchronized (Backlog.this) {
                if (!closed) {
                    own += more;
                    bytes += more;
                }
            }
        }

        void release(long less) {
            reserve(-less);
        }

        void close() {
            synchronized (Backlog.this) {
                release(own);
                closed = true;
            }
        }
    }
}
