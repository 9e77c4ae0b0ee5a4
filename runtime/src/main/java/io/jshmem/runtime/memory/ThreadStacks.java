package io.jshmem.runtime.memory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the threads that may be between the check and the load or store of a single element, by their stacks. Only a
 * thread dump lists virtual threads, so a JVM that has made one pays for a dump.
 */
final class ThreadStacks {
    /** The JDK starts this thread with the first virtual one, and never ends it. */
    private static final String SIGN_OF_VIRTUAL_THREADS = "VirtualThread-unblocker";

    /** Stands for virtual threads whose stacks cannot be seen. */
    private static final long UNSEEN = -1;

    private ThreadStacks() {}

    /** Their ids, in a set that the caller may change. */
    static Set<Long> withinAnAccess() {
        Set<Long> within = new HashSet<>();
        List<Thread> threads = platformThreads();
        for (Thread thread : threads) {
            if (thread.getName().equals(SIGN_OF_VIRTUAL_THREADS)) {
                if (!Dump.addTo(within) && runsOtherVirtualThreads(threads)) {
                    within.add(UNSEEN);
                }
            } else if (mayBeWithinAccess(thread) && isWithinAccess(classesOnStack(thread))) {
                within.add(thread.threadId());
            }
        }
        return within;
    }

    /** An access never parks or sleeps, but it may meet a monitor while the JVM links it. */
    private static boolean mayBeWithinAccess(Thread thread) {
        Thread.State state = thread.getState();
        return (state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED)
                && !thread.equals(Thread.currentThread());
    }

    /** Whether the innermost of our frames is an array's or a view's. */
    private static boolean isWithinAccess(List<String> classesOnStack) {
        for (String owner : classesOnStack) {
            if (owner.startsWith("io.jshmem.Symmetric")
                    || owner.startsWith("io.jshmem.Remote")
                    || owner.startsWith("io.jshmem.LocalArrays")) {
                return true;
            }
            if (owner.startsWith("io.jshmem.") && !owner.equals(Storage.class.getName())) {
                return false;
            }
        }
        return false;
    }

    private static boolean runsOtherVirtualThreads(List<Thread> threads) {
        long carriers = threads.stream()
                .filter(thread -> classesOnStack(thread).contains("jdk.internal.vm.Continuation"))
                .count();
        return carriers > (Thread.currentThread().isVirtual() ? 1 : 0);
    }

    private static List<String> classesOnStack(Thread thread) {
        List<String> classes = new ArrayList<>();
        for (StackTraceElement frame : thread.getStackTrace()) {
            classes.add(frame.getClassName());
        }
        return classes;
    }

    private static List<Thread> platformThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount()];
        return Arrays.asList(threads).subList(0, root.enumerate(threads));
    }

    /** The JDK's thread dump, which it writes only to a file. */
    private static final class Dump {
        private static final Pattern THREAD = Pattern.compile("#(\\d{1,18}) \".*");
        private static final String FRAME = "    at ";

        /** False if it would leave threads out, or cannot be written. */
        static boolean addTo(Set<Long> within) {
            if ("false".equals(System.getProperty("jdk.trackAllThreads"))) {
                return false;
            }
            try {
                Path folder = Files.createTempDirectory("jshmem-threads").toAbsolutePath();
                Path file = folder.resolve("dump");
                try {
                    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                            .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
                    read(file, within);
                    return true;
                } finally {
                    Files.deleteIfExists(file);
                    Files.delete(folder);
                }
            } catch (IOException noRoom) {
                return false;
            }
        }

        private static void read(Path file, Set<Long> within) throws IOException {
            try (BufferedReader lines = Files.newBufferedReader(file, ISO_8859_1)) {
                long id = UNSEEN;
                List<String> frames = new ArrayList<>();
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    if (line.startsWith(FRAME)) {
                        frames.add(classOf(line));
                    } else if (line.isEmpty()) {
                        if (isWithinAccess(frames)) {
                            within.add(id);
                        }
                        frames.clear();
                    } else {
                        Matcher thread = THREAD.matcher(line);
                        id = thread.matches() ? Long.parseLong(thread.group(1)) : id;
                    }
                }
            }
        }

        /** From {@code at loader/module/package.Class.method(File.java:1)}. */
        private static String classOf(String frame) {
            int end = Math.max(frame.lastIndexOf('.', frame.lastIndexOf('(')), FRAME.length());
            return frame.substring(Math.max(frame.lastIndexOf('/', end) + 1, FRAME.length()), end);
        }
    }
}
