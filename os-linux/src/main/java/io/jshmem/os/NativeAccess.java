package io.jshmem.os;

import java.lang.foreign.MemorySegment;

/** Whether this JVM may call Linux. Where it may not, jshmem runs in plain Java. */
public final class NativeAccess {
    private static final String SYSTEM = System.getProperty("os.name", "");
    private static final boolean AVAILABLE = isLinux() && isAllowed();

    private NativeAccess() {}

    /** Whether the system is Linux. */
    public static boolean isLinux() {
        return SYSTEM.equals("Linux");
    }

    /** Whether the system is Linux, and native access is not denied. */
    public static boolean isAvailable() {
        return AVAILABLE;
    }

    /** Why native calls are not available, as a line for whatever needs them. */
    public static String whyNot() {
        return isLinux()
                ? "it needs native access, which this JVM denies. Pass --enable-native-access=ALL-UNNAMED."
                : "it needs Linux, and this is " + SYSTEM + ".";
    }

    /** Only a restricted call shows whether the JVM would warn or refuse. */
    private static boolean isAllowed() {
        try {
            return MemorySegment.NULL.reinterpret(1).byteSize() == 1;
        } catch (IllegalCallerException denied) {
            return false;
        }
    }
}
