package io.jshmem.runtime.tcp;

import io.jshmem.JobExitException;
import io.jshmem.os.Processes;

/** A process that joins by its variables is its PE, so the status of a {@code globalExit} that nobody catches becomes its own. */
record ExitStatus(Thread.UncaughtExceptionHandler otherwise) implements Thread.UncaughtExceptionHandler {
    /** For the calling thread. */
    static void install() {
        Thread.UncaughtExceptionHandler usual = Thread.currentThread().getUncaughtExceptionHandler();
        if (!(usual instanceof ExitStatus)) {
            Thread.currentThread().setUncaughtExceptionHandler(new ExitStatus(usual));
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (thrown instanceof JobExitException exit) {
            System.exit(Processes.exitStatus(exit.status()));
        }
        otherwise.uncaughtException(thread, thrown);
    }
}
