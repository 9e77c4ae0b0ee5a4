package io.jshmem.runtime.profile;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the line of the user's program from which a thread entered the library. */
public final class CallSite {
    private static final String NAMESPACE = "io.jshmem.";
    private static final Map<String, Boolean> OWN_CLASSES = new ConcurrentHashMap<>();

    private CallSite() {}

    /** " at Solver.java:41", or nothing if no such line is on the stack. */
    public static String of(Thread thread) {
        boolean inApi = false;
        for (StackTraceElement frame : thread.getStackTrace()) {
            String name = frame.getClassName();
            if (name.startsWith(NAMESPACE) && name.indexOf('.', NAMESPACE.length()) < 0) {
                inApi = true;
            } else if (inApi && frame.getFileName() != null && !isJdks(name) && !isOurs(frame)) {
                return " at " + frame.getFileName() + ":" + frame.getLineNumber();
            }
        }
        return "";
    }

    private static boolean isJdks(String className) {
        return className.startsWith("java.") || className.startsWith("jdk.");
    }

    /** The namespace alone does not tell, since jshmem's own test programs lie in it too. They are in no module. */
    private static boolean isOurs(StackTraceElement frame) {
        return frame.getClassName().startsWith(NAMESPACE)
                && (frame.getModuleName() != null
                        || OWN_CLASSES.computeIfAbsent(frame.getClassName(), CallSite::comesFromOurJars));
    }

    /** A jar of ours has a module descriptor, or else it is the one jar into which a build has merged them all. */
    private static boolean comesFromOurJars(String className) {
        String origin = originOf(className);
        return origin.equals(originOf(CallSite.class.getName()))
                || CallSite.class
                        .getClassLoader()
                        .resources("module-info.class")
                        .anyMatch(descriptor -> descriptor.toString().equals(origin + "module-info.class"));
    }

    private static String originOf(String className) {
        String path = className.replace('.', '/') + ".class";
        return String.valueOf(CallSite.class.getClassLoader().getResource(path)).replace(path, "");
    }
}
