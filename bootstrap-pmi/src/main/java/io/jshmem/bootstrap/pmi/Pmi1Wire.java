package io.jshmem.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.jshmem.os.InheritedSocket;
import io.jshmem.spi.ComponentException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * PMI-1's lines of {@code name=value} words. One request is out at a time, but a barrier does not count: its end is
 * told apart by name, so that other threads can look up values meanwhile.
 *
 * <p>Slurm takes whatever one {@code read} gives it for one command. So a line is sent only when the one before has been
 * read, which no reply shows for a barrier.
 */
final class Pmi1Wire {
    private static final long READ_WITHIN_NANOS = 2_000_000_000;
    private static final long LOOK_NANOS = 200_000;

    private final InheritedSocket socket;
    private final Object requestLock = new Object();
    private volatile CompletableFuture<Map<String, String>> reply = new CompletableFuture<>();
    private volatile CompletableFuture<Map<String, String>> barrierEnd = new CompletableFuture<>();
    private volatile boolean aborted;

    private Pmi1Wire(InheritedSocket socket) {
        this.socket = socket;
    }

    static Pmi1Wire open(InheritedSocket socket, Launcher.Events events) {
        Pmi1Wire wire = new Pmi1Wire(socket);
        Thread.ofPlatform().name("jshmem-pmi-reader").daemon().start(() -> {
            if (!wire.readUntilFinalized() && !wire.aborted) {
                events.lost();
            }
        });
        return wire;
    }

    Map<String, String> ask(String request) {
        synchronized (requestLock) {
            reply = new CompletableFuture<>();
            send(request);
            return reply.join();
        }
    }

    Map<String, String> barrier() {
        barrierEnd = new CompletableFuture<>();
        send("cmd=barrier_in");
        return barrierEnd.join();
    }

    void abort(int status) {
        aborted = true;
        send("cmd=abort exitcode=" + status);
    }

    private synchronized void send(String line) {
        long start = System.nanoTime();
        while (socket.hasUnreadOutput() && System.nanoTime() - start < READ_WITHIN_NANOS) {
            LockSupport.parkNanos(LOOK_NANOS);
        }
        try {
            socket.send(line.concat("\n").getBytes(US_ASCII));
        } catch (IOException e) {
            throw new ComponentException("Cannot write to the launcher, which may have died: " + e.getMessage(), e);
        }
    }

    private boolean readUntilFinalized() {
        BufferedReader lines = new BufferedReader(new InputStreamReader(socket, US_ASCII));
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                Map<String, String> words = parse(line);
                String command = words.getOrDefault("cmd", "");
                (command.equals("barrier_out") ? barrierEnd : reply).complete(words);
                if (command.equals("finalize_ack")) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            return false;
        }
    }

    private static Map<String, String> parse(String line) {
        Map<String, String> words = new HashMap<>();
        for (String word : line.split(" ", -1)) {
            int equals = word.indexOf('=');
            if (equals > 0) {
                words.put(word.substring(0, equals), word.substring(equals + 1));
            }
        }
        return words;
    }
}
