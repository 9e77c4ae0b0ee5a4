package io.jshmem.runtime.control;

import io.jshmem.ConfigurationException;
import io.jshmem.PeerFailedException;
import io.jshmem.runtime.control.Message.Blame;
import io.jshmem.spi.SetupException;
import java.io.PrintWriter;
import java.io.StringWriter;

/** Puts the exception that ended a PE into words. */
public final class Exceptions {
    /** Causes can form a cycle. */
    private static final int DEEPEST_CAUSE = 32;

    private Exceptions() {}

    public static Message.Threw describe(Throwable thrown) {
        Blame blame = blame(thrown);
        String summary = blame == Blame.CONFIGURATION ? String.valueOf(thrown.getMessage()) : thrown.toString();
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return new Message.Threw(
                blame, thrown.getClass().getName(), summary, trace.toString().stripTrailing());
    }

    private static Blame blame(Throwable thrown) {
        if (thrown instanceof SetupException || thrown instanceof ConfigurationException) {
            return Blame.CONFIGURATION;
        }
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (cause instanceof PeerFailedException) {
                return Blame.PEER;
            }
        }
        return Blame.PROGRAM;
    }
}
