package io.jshmem.it.support;

import java.lang.management.ManagementFactory;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** Waits for the optimising compiler, so that a test of compiled code tests it however busy the machine is. */
public final class Compiled {
    private static final int LOOKS = 1000;

    private Compiled() {}

    /** Returns once C2 has compiled a method or a loop whose name, as {@code package.Class.method}, starts so. */
    public static void await(String prefix) throws JMException, InterruptedException {
        // A line has the compilation's number, its tier, its state (0 is in use) and the method.
        Pattern byC2 = Pattern.compile("(?m)^\\d+ 4 0 " + Pattern.quote(prefix));
        for (int look = 0; look < LOOKS; look++) {
            Object list = ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "compilerCodelist",
                            null,
                            null);
            if (byC2.matcher(list.toString()).find()) {
                return;
            }
            Thread.sleep(40);
        }
        throw new AssertionError("C2 has not compiled " + prefix);
    }
}
