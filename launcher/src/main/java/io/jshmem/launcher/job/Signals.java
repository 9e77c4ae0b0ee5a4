package io.jshmem.launcher.job;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Catches signals. The JDK's only way is {@code sun.misc.Signal}, in the module {@code jdk.unsupported}. It is reached by
 * reflection because javac warns of it, with no way to turn that off.
 */
final class Signals {
    private Signals() {}

    /** Runs {@code action} on a new thread at each such signal, unless the process was started to ignore it. */
    static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            var run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException _) {
            // Under -Xrs the signal keeps its default action: the launcher dies, and the PEs halt when they notice.
        }
    }
}
