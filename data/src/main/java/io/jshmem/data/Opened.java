package io.jshmem.data;

import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file that each member opens in one step of a collective and uses in later ones, any of which may fail. */
final class Opened<F extends Closeable> implements AutoCloseable {
    private @Nullable F file;

    /** Collective. */
    Opened(Agreement call, Agreement.Work<F> opener) {
        try {
            call.run(() -> file = opener.get());
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    F get() {
        return Objects.requireNonNull(file);
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException _) {
            // Where that matters the file was closed in a step, so that all members learn of a failure.
        }
    }
}
