package io.jshmem.smsc.cma;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.CrossMemory;
import io.jshmem.os.Envelope;
import io.jshmem.os.Errno;
import io.jshmem.os.Nonce;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.PeerLostException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A word of known value in a process. Reading it proves both that the kernel lets us in and that the number names the
 * right process, which it need not across PID namespaces.
 */
record Beacon(int pid, long address, long nonce) {
    /** Never freed, since a slow neighbour may try it after this PE has left the job. */
    static final Beacon OWN = create();

    static final int NO_PE = -1;

    private static final char FORMAT = 'b';

    private static Beacon create() {
        long nonce = Nonce.next();
        MemorySegment word = Arena.global().allocate(JAVA_LONG);
        word.set(JAVA_LONG, 0, nonce);
        return new Beacon(CrossMemory.pid(), word.address(), nonce);
    }

    byte[] pack() {
        ByteBuffer out = Envelope.start(FORMAT, Integer.BYTES + 2 * Long.BYTES);
        return Envelope.seal(out.putInt(pid).putLong(address).putLong(nonce));
    }

    static Beacon unpack(int pe, byte[] packed) {
        ByteBuffer in = Envelope.open(FORMAT, packed).orElse(null);
        if (in == null) {
            throw new ComponentException(
                    "the cma address of PE " + pe + " is damaged, or from another version of jshmem");
        }
        return new Beacon(in.getInt(), in.getLong(), in.getLong());
    }

    /** Reads the word and writes it back, or throws with the cause and the remedy. */
    void tryReaching(int pe) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment word = arena.allocate(JAVA_LONG);
            long read = CrossMemory.copyUnpinned(pid, address, word, false);
            boolean elsewhere = read == -Errno.ESRCH || read == -Errno.EFAULT;
            if (read < 0 && !elsewhere) {
                throw failure(pe, false, read);
            }
            if (elsewhere || word.get(JAVA_LONG, 0) != nonce) {
                throw new ComponentException("process " + pid + " is not PE " + pe
                        + ", which has ended or runs in another PID namespace. Let the PEs share one.");
            }
            long written = CrossMemory.copyUnpinned(pid, address, word, true);
            if (written < 0) {
                throw failure(pe, true, written);
            }
        }
    }

    /** Explains a call's result, which is minus errno. */
    static ComponentException failure(int pe, boolean outward, long result) {
        if (result == -Errno.ESRCH) {
            return new PeerLostException(pe, "its process has ended");
        }
        String call = (outward ? "process_vm_writev" : "process_vm_readv") + (pe == NO_PE ? "" : " on PE " + pe);
        if (result == -Errno.EPERM) {
            return new ComponentException(call + " is refused with EPERM. " + whoRefuses(pe));
        }
        return new ComponentException(call + " failed: " + Errno.describe(result));
    }

    private static String whoRefuses(int pe) {
        String seccomp = "A seccomp filter, such as a container's, forbids it: allow the call, as --cap-add SYS_PTRACE"
                + " does in Docker.";
        if (pe == NO_PE) {
            return seccomp;
        }
        return switch (yamaScope()) {
            case "1" ->
                "Yama restricts it (kernel.yama.ptrace_scope is 1): if the PEs have different parents, set"
                        + " smsc.cma.ptracer = any.";
            case "2", "3" -> "Yama forbids it: set kernel.yama.ptrace_scope to 1 or 0.";
            default ->
                "The PEs differ in user, group or user namespace, java has file capabilities, or a seccomp filter"
                        + " forbids it.";
        };
    }

    private static String yamaScope() {
        try {
            return Files.readAllLines(Path.of("/proc/sys/kernel/yama/ptrace_scope"))
                    .getFirst();
        } catch (IOException _) {
            return "0";
        }
    }
}
