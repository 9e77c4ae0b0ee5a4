package io.jshmem.launcher.job;

import io.jshmem.os.Processes;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The PEs' processes and the threads that carry their output. */
final class PeProcesses {
    private final JobSpec spec;
    private final Console console;
    private final List<Process> processes = new ArrayList<>();
    private final List<LineForwarder> forwarders = new ArrayList<>();
    private final Set<ProcessHandle> doomed = new LinkedHashSet<>();

    /** File times are coarser than the clock. */
    private final Instant start = Instant.now().minusSeconds(1);

    PeProcesses(JobSpec spec, Console console) {
        this.spec = spec;
        this.console = console;
    }

    Process start(int rank, List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(spec.variables());
        builder.redirectInput(rank == 0 ? Redirect.INHERIT : Redirect.from(new File("/dev/null")));
        OutputStream outCopy = OutputCopy.open(spec.outputFolder(), "pe-" + rank + ".out", console);
        OutputStream errCopy = OutputCopy.open(spec.outputFolder(), "pe-" + rank + ".err", console);
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new IOException("cannot start PE " + rank + ": " + e.getMessage(), e);
        }
        processes.add(process);
        String tag = spec.tagOutput() ? "[" + rank + "] " : "";
        forwarders.add(LineForwarder.start(process.getInputStream(), tag, console.out, outCopy));
        forwarders.add(LineForwarder.start(process.getErrorStream(), tag, console.err, errCopy));
        return process;
    }

    /** SIGTERM, so that shutdown hooks run. It goes by handles, as {@link Process#destroy} drops unread output. */
    void terminate() {
        survivors().forEach(ProcessHandle::destroy);
    }

    /** SIGUSR1, for the PEs alone: it would kill what they have started. */
    void warn() {
        for (Process process : processes) {
            if (process.isAlive()) {
                Processes.warn(process.pid());
            }
        }
    }

    void kill() {
        survivors().forEach(ProcessHandle::destroyForcibly);
    }

    /** Follows their end. One that exits in good order cleans up after itself. */
    void removeLeftovers() {
        Set<Long> killed = new HashSet<>();
        for (Process process : processes) {
            if (!process.isAlive() && process.exitValue() != 0) {
                killed.add(process.pid());
            }
        }
        if (!killed.isEmpty()) {
            PsmLeftovers.remove(Path.of("/dev/shm"), killed, start);
        }
    }

    /** Once the processes have ended, waits until their output is written. */
    void drain() throws InterruptedException {
        long since = System.nanoTime();
        for (LineForwarder forwarder : forwarders) {
            forwarder.drain(since);
        }
    }

    /** The PEs that live, and what they have started, even if it has since lost its parent. */
    private Set<ProcessHandle> survivors() {
        for (Process process : processes) {
            if (process.isAlive()) {
                doomed.add(process.toHandle());
                process.descendants().forEach(doomed::add);
            }
        }
        return doomed;
    }
}
