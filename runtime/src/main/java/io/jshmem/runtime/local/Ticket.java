package io.jshmem.runtime.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * How a PE finds its job. It travels in system properties, which the PE's own child processes do not inherit.
 *
 * @param socket the launcher's control socket, alone in a private directory
 * @param rank the PE's number
 * @param size the number of PEs
 */
public record Ticket(Path socket, int rank, int size) {
    private static final String SOCKET = "jshmem.internal.socket";
    private static final String RANK = "jshmem.internal.rank";
    private static final String SIZE = "jshmem.internal.size";

    /** The options that hand this ticket to a JVM. */
    public List<String> jvmOptions() {
        return List.of("-D" + SOCKET + "=" + socket, "-D" + RANK + "=" + rank, "-D" + SIZE + "=" + size);
    }

    /** Removes a control socket and its directory. Connections that exist live on. */
    public static void removeSocket(Path socket) {
        try {
            Files.deleteIfExists(socket);
            Files.deleteIfExists(socket.resolveSibling(""));
        } catch (IOException _) {
            // An empty directory at worst, and no reason to fail a job.
        }
    }

    /** Empty unless {@code jshmem run} started this process. */
    static Optional<Ticket> ofThisProcess() {
        String socket = System.getProperty(SOCKET);
        return socket == null
                ? Optional.empty()
                : Optional.of(new Ticket(Path.of(socket), Integer.getInteger(RANK, -1), Integer.getInteger(SIZE, 0)));
    }
}
