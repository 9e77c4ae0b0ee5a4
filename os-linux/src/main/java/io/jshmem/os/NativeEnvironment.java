package io.jshmem.os;

import java.lang.foreign.Arena;

/** The environment as native libraries read it. {@link System#getenv} keeps a copy, which may miss these changes. */
public final class NativeEnvironment {
    private static final LibcFunction SETENV = LibcFunction.returningInt("setenv");

    private NativeEnvironment() {}

    /** Sets a variable, whatever the user gave it. */
    public static void force(String name, String value) {
        set(name, value, true);
    }

    /** Sets a variable unless the user did. */
    public static void setDefault(String name, String value) {
        set(name, value, false);
    }

    /** Removes a variable, whatever the user gave it. */
    public static void unset(String name) {
        try (Arena arena = Arena.ofConfined()) {
            LibcFunction.returningInt("unsetenv").call(arena.allocateFrom(name).address());
        }
    }

    private static void set(String name, String value, boolean overwrite) {
        try (Arena arena = Arena.ofConfined()) {
            long result = SETENV.call(
                    arena.allocateFrom(name).address(),
                    arena.allocateFrom(value).address(),
                    overwrite ? 1 : 0);
            if (result < 0) {
                throw new IllegalStateException("cannot set " + name + ": " + Errno.describe(result));
            }
        }
    }
}
