package io.jshmem.runtime.local;

import io.jshmem.JobExitException;
import io.jshmem.os.LauncherEnvironment;
import io.jshmem.os.Processes;
import io.jshmem.runtime.bootstrap.ProcessTimeout;
import io.jshmem.runtime.control.Exceptions;
import io.jshmem.runtime.control.Message;
import io.jshmem.runtime.control.Message.Blame;
import io.jshmem.runtime.progress.RemoteFailure;
import io.jshmem.spi.SetupException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The main class of a PE under {@code jshmem run} and {@code jshmem exec}. It calls the program's, and sees to it that
 * an exception ends the process and is reported once for the job.
 */
public final class PeMain {
    private PeMain() {}

    /** Takes the program's main class, then its arguments. */
    public static void main(String[] args) {
        LauncherConnection launcher =
                Ticket.ofThisProcess().map(PeMain::connect).orElse(null);
        if (launcher == null) {
            LauncherEnvironment.takePlace();
            ProcessTimeout.start();
        }
        try {
            MainMethod.call(args[0], Arrays.copyOfRange(args, 1, args.length));
        } catch (Throwable thrown) {
            int status = 1;
            try {
                RemoteFailure.deferToOrigin(thrown);
                status = report(thrown, launcher);
            } finally {
                System.exit(status);
            }
        }
    }

    private static LauncherConnection connect(Ticket ticket) {
        LauncherConnection launcher;
        try {
            launcher = LauncherConnection.open(ticket);
        } catch (SetupException e) {
            Ticket.removeSocket(ticket.socket());
            System.err.println("jshmem: " + e.getMessage());
            System.exit(1);
            throw e;
        }
        // A PE that is stopped cannot see its connection close.
        Processes.continueWhenParentEnds();
        return launcher;
    }

    private static int report(Throwable thrown, @Nullable LauncherConnection launcher) {
        if (launcher != null) {
            launcher.report(thrown);
        } else if (thrown instanceof JobExitException exit) {
            return Processes.exitStatus(exit.status());
        }
        Message.Threw threw = Exceptions.describe(thrown);
        if (launcher == null) {
            print(thrown, threw);
        }
        return threw.blame() == Blame.CONFIGURATION ? 2 : 1;
    }

    /** A bootstrap that has printed the exception already gives the thread a handler that knows it. */
    private static void print(Throwable thrown, Message.Threw threw) {
        Thread thread = Thread.currentThread();
        Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
        if (threw.blame() != Blame.PROGRAM && handler instanceof ThreadGroup) {
            System.err.println("jshmem: " + threw.summary());
        } else {
            handler.uncaughtException(thread, thrown);
        }
    }
}
