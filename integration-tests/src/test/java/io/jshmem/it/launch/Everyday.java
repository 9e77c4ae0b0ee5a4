package io.jshmem.it.launch;

import io.jshmem.Shmem;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Programs that meet a terminal, a scheduler or a debugger. The first argument names one. */
public final class Everyday {
    static final String MAIN = Everyday.class.getName();

    private Everyday() {}

    static void main(String[] args) throws Exception {
        IO.println("PE " + System.getProperty("jshmem.pe") + " is process "
                + ProcessHandle.current().pid());
        if (args[0].equals("early-child")) {
            startChild(args);
        }
        Shmem.run(shmem -> {
            int me = shmem.myPe();
            shmem.barrierAll();
            switch (args[0]) {
                case "prompt" -> {
                    if (me == 0) {
                        IO.println("got " + IO.readln("How many? "));
                    }
                }
                case "pieces" -> printInPieces(me);
                case "stopped" -> {
                    if (me == 1) {
                        new ProcessBuilder("sh", "-c", "kill -STOP $PPID")
                                .start()
                                .waitFor();
                    }
                }
                case "hook" -> saveAtExit(me, Long.parseLong(args[1]));
                case "warning" -> awaitWarning(me);
                case "child" -> {
                    if (me == 1) {
                        startChild(args);
                    }
                }
                case "exit" -> shmem.globalExit(Integer.parseInt(args[1]));
                case "stuck" -> {
                    if (me == 0) {
                        Scenes.awaitCue();
                    }
                }
                case "who", "early-child" -> introduce(me, shmem.nPes());
                default -> throw new IllegalArgumentException(args[0]);
            }
            shmem.barrierAll();
        });
    }

    /** The debugger's breakpoint. */
    static void introduce(int me, int pes) {
        IO.println("I am " + me + " of " + pes + ", property " + System.getProperty("jshmem.pe") + ", log "
                + System.getProperty("log"));
        System.err.print("no line break from " + me);
    }

    private static void printInPieces(int me) throws InterruptedException {
        for (int line = 0; line < 4; line++) {
            System.out.print("first half of " + me);
            Thread.sleep(60 + 10L * me);
            IO.println(", second half of " + me);
        }
    }

    private static void saveAtExit(int me, long millis) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            IO.println("PE " + me + " saves");
            LockSupport.parkNanos(millis * 1_000_000);
            IO.println("saved");
        }));
        IO.println("PE " + me + " is ready");
        Scenes.awaitCue();
    }

    /** By reflection, as javac warns of {@code sun.misc.Signal}. */
    private static void awaitWarning(int me) throws Exception {
        CountDownLatch warned = new CountDownLatch(1);
        Class<?> signal = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        Object onSignal = Proxy.newProxyInstance(null, new Class<?>[] {handler}, (_, _, _) -> {
            warned.countDown();
            return null;
        });
        signal.getMethod("handle", signal, handler)
                .invoke(null, signal.getConstructor(String.class).newInstance("USR1"), onSignal);
        IO.println("PE " + me + " is ready");
        if (warned.await(2, TimeUnit.MINUTES)) {
            IO.println("warned");
        }
    }

    private static void startChild(String[] args) throws Exception {
        ProcessBuilder child = new ProcessBuilder(Arrays.copyOfRange(args, 1, args.length)).inheritIO();
        // Java then passes on its own copy of the environment, from before this PE joined.
        child.environment().put("CHILD", "yes");
        IO.println("child's status " + child.start().waitFor());
    }
}
