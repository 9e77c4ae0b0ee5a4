package io.jshmem.data;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A channel that each member opens in one step of a collective and uses in later ones, any of which may fail. */
final class OpenFile implements AutoCloseable {
    private @Nullable FileChannel channel;

    /** Collective. */
    OpenFile(Agreement call, Agreement.Work<FileChannel> opener) {
        try {
            call.run(() -> channel = opener.get());
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    FileChannel channel() {
        return Objects.requireNonNull(channel);
    }

    @Override
    public void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException _) {
            // Where that matters the channel was closed in a step, so that all members learn of a failure.
        }
    }
}
