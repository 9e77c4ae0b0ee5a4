package org.example.app;

import io.jshmem.Shmem;
import org.apache.curator.framework.listen.ListenerContainer;

/** Uses a library that needs Guava 16. */
public final class Libraries {
    static String describe(Shmem shmem) {
        // This calls MoreExecutors.sameThreadExecutor, which later Guavas lack.
        ListenerContainer<String> listeners = new ListenerContainer<>();
        listeners.addListener("one");
        boolean newer = ClassLoader.getSystemResource("com/google/common/base/MoreObjects.class") != null;
        return "sum " + Sum.total(shmem) + ", listeners " + listeners.size() + ", newer Guava " + newer;
    }

    public static void main(String[] args) {
        Shmem.run(shmem -> IO.println(describe(shmem)));
    }
}
