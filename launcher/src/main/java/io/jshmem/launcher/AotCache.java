package io.jshmem.launcher;

import java.util.List;

/** The PEs' cache of loaded and linked classes. {@code bin/jshmem} names it, and runs the job that makes it. */
final class AotCache {
    private AotCache() {}

    /** A JVM does without a cache that it cannot use, but refuses to start with two. */
    static List<String> options(String usersJvmOptions) {
        String file = System.getProperty("jshmem.internal.aot");
        boolean usersOwn = usersJvmOptions.contains("-Xshare")
                || usersJvmOptions.contains("AOT")
                || usersJvmOptions.contains("Archive");
        return file == null || usersOwn ? List.of() : List.of("-XX:AOTCache=" + file);
    }

    /**
     * Empty, but for PE 0 of the job that makes the cache. It keeps no profiles, which would steer the JIT by a program
     * that is not the user's, and no machine code, as nodes with different processors may share a home folder.
     */
    static List<String> trainingOptions(int rank) {
        String file = System.getProperty("jshmem.internal.train");
        return file == null || rank != 0
                ? List.of()
                : List.of(
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:-AOTRecordTraining",
                        "-XX:-AOTAdapterCaching",
                        "-XX:AOTCacheOutput=" + file);
    }
}
