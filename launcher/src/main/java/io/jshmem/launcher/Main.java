package io.jshmem.launcher;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/** The {@code jshmem} command. */
public final class Main {
    static final int USAGE = 2;

    private Main() {}

    public static void main(String[] args) throws Exception {
        try {
            LocaleCheck.ofArguments(List.of(args));
            Optional<Callable<Integer>> usual = QuickParser.parse(List.of(args));
            System.exit(usual.isPresent() ? usual.get().call() : Commands.execute(args));
        } catch (IOException | RuntimeException e) {
            System.exit(explain(e, new PrintWriter(System.err, true, System.err.charset())));
        }
    }

    /** Prints a user's mistake and returns the status. Anything else is a bug, and is thrown on. */
    static int explain(Exception e, PrintWriter err) throws Exception {
        if (e instanceof SetupException || e instanceof IOException || e instanceof InvalidPathException) {
            err.println("jshmem: " + e.getMessage());
            return USAGE;
        }
        throw e;
    }
}
