package io.jshmem.it.launch;

import io.jshmem.testing.Needs;
import java.util.List;

/** Runs commands as an ordinary user. */
final class Users {
    private Users() {}

    static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    /** The words to put before a command; none if the tests run as such a user already. */
    static List<String> notRoot() {
        if (!isRoot()) {
            return List.of();
        }
        Needs.program("setpriv", "util-linux");
        return List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
    }
}
