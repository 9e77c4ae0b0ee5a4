package io.jshmem.os;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** What a launcher needs and {@link ProcessBuilder} lacks. */
public final class Processes {
    static final int PR_SET_PDEATHSIG = 1;
    static final int SIGUSR1 = 10;
    static final int SIGCONT = 18;

    private Processes() {}

    /** Has the kernel wake this process, should it be stopped, when the thread that started it ends. */
    public static void continueWhenParentEnds() {
        LibcFunction.returningInt("prctl").call(PR_SET_PDEATHSIG, SIGCONT);
    }

    /** Sends SIGUSR1, by which schedulers warn of a job's end. A process that has gone is no error. */
    public static void warn(long pid) {
        LibcFunction.returningInt("kill").call(pid, SIGUSR1);
    }

    /** The status for a process to end with. Only its low 8 bits survive, and they must not turn failure into success. */
    public static int exitStatus(int status) {
        return status != 0 && status % 256 == 0 ? 255 : status;
    }

    /**
     * Turns this process into another program, which keeps its id, its descriptors and its environment, with {@code
     * variables} added. It returns only by throwing.
     */
    public static void exec(List<String> command, Map<String, String> variables) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            LibcFunction setenv = LibcFunction.returningInt("setenv");
            variables.forEach((name, value) ->
                    setenv.call(text(arena, name).address(), text(arena, value).address(), 1));
            MemorySegment argv = arena.allocate(ADDRESS, command.size() + 1L);
            for (int i = 0; i < command.size(); i++) {
                argv.setAtIndex(ADDRESS, i, text(arena, command.get(i)));
            }
            long error =
                    LibcFunction.returningInt("execv").call(argv.get(ADDRESS, 0).address(), argv.address());
            throw new IOException("cannot run " + command.getFirst() + ": " + Errno.describe(error));
        }
    }

    /** In the encoding that the JVM read its own arguments in. */
    private static MemorySegment text(Arena arena, String text) {
        byte[] bytes = text.getBytes(Charset.forName(System.getProperty("native.encoding")));
        return arena.allocateFrom(ValueLayout.JAVA_BYTE, Arrays.copyOf(bytes, bytes.length + 1));
    }
}
