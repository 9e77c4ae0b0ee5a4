package io.jshmem.testing;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Seccomp filters, with which a test changes what the kernel answers to its own threads and the processes they start. */
public final class Seccomp {
    private static final boolean ARM = "aarch64".equals(System.getProperty("os.arch"));
    static final long IOCTL = ARM ? 29 : 16;
    static final long PROCESS_VM_READV = ARM ? 270 : 310;
    static final long PROCESS_VM_WRITEV = PROCESS_VM_READV + 1;
    private static final long PRCTL = ARM ? 167 : 157;
    private static final long SECCOMP = ARM ? 277 : 317;

    static final int NUMBER_FIELD = 0;
    static final int SECOND_ARGUMENT_FIELD = 24;
    static final int ALLOW = 0x7fff0000;
    static final int NOTIFY = 0x7fc00000;
    static final int NEW_LISTENER = 8;
    static final int ALL_THREADS = 1 | 16;
    private static final int FAIL_WITH_EPERM = 0x00050001;
    private static final int PR_SET_NO_NEW_PRIVS = 38;
    private static final int SET_MODE_FILTER = 1;

    private static final MethodHandle SYSCALL = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("syscall"),
                    FunctionDescriptor.of(
                            JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.firstVariadicArg(1));

    private Seccomp() {}

    /** Skips the test if this machine itself forbids cross-memory attach. */
    public static void needsCma() {
        boolean allowed = syscall(PROCESS_VM_READV, ProcessHandle.current().pid()) == 0;
        Needs.that(allowed, "a kernel or container that allows process_vm_readv");
    }

    /** Runs {@code body} where cross-memory attach fails with EPERM, as it does in many containers. */
    public static <T> T withoutCma(Supplier<T> body) {
        return onNewThread(() -> {
            install(
                    0,
                    load(NUMBER_FIELD),
                    ifEqual(PROCESS_VM_READV, 1, 0),
                    ifEqual(PROCESS_VM_WRITEV, 0, 1),
                    decide(FAIL_WITH_EPERM),
                    decide(ALLOW));
            return body.get();
        });
    }

    /** A filter cannot be removed, so it gets a thread that ends. */
    static <T> T onNewThread(Supplier<T> body) {
        try {
            return CompletableFuture.supplyAsync(body, Thread.ofPlatform().daemon()::start)
                    .join();
        } catch (CompletionException e) {
            switch (e.getCause()) {
                case RuntimeException cause -> throw cause;
                case Error cause -> throw cause;
                case null, default -> throw e;
            }
        }
    }

    /** Installs a filter, or skips the test. Returns the listener's descriptor if the flags ask for one. */
    static long install(int flags, long... instructions) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment code = arena.allocateFrom(JAVA_LONG, instructions);
            MemorySegment program = arena.allocateFrom(JAVA_LONG, instructions.length, code.address());
            syscall(PRCTL, PR_SET_NO_NEW_PRIVS, 1);
            long result = syscall(SECCOMP, SET_MODE_FILTER, flags, program.address());
            Needs.that(result >= 0, "seccomp filters with user notification (Linux 5.7)");
            return result;
        }
    }

    static long load(int field) {
        return instruction(0x20, 0, 0, field);
    }

    static long mask(int bits) {
        return instruction(0x54, 0, 0, bits);
    }

    static long ifEqual(long value, int skipIfSo, int skipIfNot) {
        return instruction(0x15, skipIfSo, skipIfNot, value);
    }

    static long decide(int action) {
        return instruction(0x06, 0, 0, action);
    }

    /** A {@code struct sock_filter}, little-endian. */
    private static long instruction(long code, long skipIfSo, long skipIfNot, long operand) {
        return code | skipIfSo << 16 | skipIfNot << 24 | operand << 32;
    }

    /** Makes a system call, the number first; -1 on failure. */
    static long syscall(long... numberAndArguments) {
        long[] a = Arrays.copyOf(numberAndArguments, 7);
        try {
            return (long) SYSCALL.invokeExact(a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
