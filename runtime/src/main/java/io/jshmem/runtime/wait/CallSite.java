package io.jshmem.runtime.wait;

import java.util.List;

/** Finds the line of the user's program from which a thread entered the library. */
public final class CallSite {
    private static final String API = "io.jshmem.";
    private static final List<String> NOT_THE_USERS = List.of("io.jshmem.runtime.", "java.", "jdk.");

    private CallSite() {}

    /** " at Solver.java:41", or nothing if no such line is on the stack. */
    public static String of(Thread thread) {
        boolean inApi = false;
        for (StackTraceElement frame : thread.getStackTrace()) {
            String name = frame.getClassName();
            if (name.startsWith(API) && name.indexOf('.', API.length()) < 0) {
                inApi = true;
            } else if (inApi
                    && frame.getFileName() != null
                    && NOT_THE_USERS.stream().noneMatch(name::startsWith)) {
                return " at " + frame.getFileName() + ":" + frame.getLineNumber();
            }
        }
        return "";
    }
}
