package io.jshmem.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Assumptions;

/** Skips a test, with a printed reason, when the machine lacks something. Under {@code -Dstrict} it fails instead. */
public final class Needs {
    private Needs() {}

    /** {@code what} names the missing thing and its package. */
    public static void that(boolean present, String what) {
        if (present) {
            return;
        }
        if (Boolean.getBoolean("strict")) {
            throw new AssertionError("This test needs " + what + ", and -Dstrict allows no skip");
        }
        System.out.println("Skipped: needs " + what);
        Assumptions.abort("needs " + what);
    }

    /** A program on the PATH. */
    public static void program(String name, String debianPackage) {
        boolean found = Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, name)));
        that(found, name + " (package " + debianPackage + ")");
    }

    /** A header or a library. */
    public static void file(String path, String debianPackage) {
        that(Files.exists(Path.of(path)), path + " (package " + debianPackage + ")");
    }

    /** The namespaces that the scripts in {@code tools} make. */
    public static void namespaces() {
        program("unshare", "util-linux");
        that(Command.of(Checkout.tool("loopback-only"), "true").run().status() == 0, "user namespaces and iproute2");
    }
}
