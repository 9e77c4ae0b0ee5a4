package io.jshmem.runtime.startup;

import java.util.Map;

/** Lets {@code jshmem check} hear why start-up passed a component over, which a job that starts well does not say. */
public final class DroppedComponents {
    private static final ScopedValue<Map<String, String>> REASONS = ScopedValue.newInstance();

    private DroppedComponents() {}

    /** Runs code that starts a job on this thread, and puts each reason under {@code framework.component}. */
    public static void collect(Map<String, String> reasons, Runnable job) {
        ScopedValue.where(REASONS, reasons).run(job);
    }

    static void note(String path, String reason) {
        if (REASONS.isBound()) {
            REASONS.get().put(path, reason);
        }
    }
}
