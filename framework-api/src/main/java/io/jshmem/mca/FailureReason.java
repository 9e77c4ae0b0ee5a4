package io.jshmem.mca;

import io.jshmem.spi.ComponentException;

/** Turns what a component threw into a reason for people. */
final class FailureReason {
    private static final int DEEPEST_CAUSE = 16;

    private FailureReason() {}

    static String describe(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; depth < DEEPEST_CAUSE; depth++) {
            String message = cause.getMessage();
            if (cause instanceof ComponentException && message != null) {
                return message;
            }
            if (cause instanceof ClassNotFoundException) {
                return "the class " + message + " is missing; add the jar that holds it";
            }
            // An Error with a cause only reports that loading or initialising failed; an exception has its own story.
            if (!(cause instanceof Error) || cause.getCause() == null) {
                break;
            }
            cause = cause.getCause();
        }
        return cause.toString();
    }
}
