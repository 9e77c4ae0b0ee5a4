package io.jshmem.it.pmi;

import io.jshmem.PeerFailedException;
import io.jshmem.Shmem;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;

/** The PEs of these tests. The argument names what they do; where one PE misbehaves, it is PE 1. */
public final class Scenarios {
    private static final Duration LONGER_THAN_ANY_TEST = Duration.ofMinutes(5);

    private Scenarios() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "catches" -> {
                try {
                    Shmem.run(shmem -> misbehave(shmem, "throws"));
                } catch (RuntimeException e) {
                    Thread.sleep(LONGER_THAN_ANY_TEST);
                }
            }
            case "absent" -> {
                if ("1".equals(System.getenv().getOrDefault("PMIX_RANK", System.getenv("PMI_RANK")))) {
                    Thread.sleep(LONGER_THAN_ANY_TEST);
                }
                Shmem.run(Shmem::barrierAll);
            }
            case "returns" -> {
                Shmem shmem = Shmem.init();
                if (shmem.myPe() != 1) {
                    shmem.barrierAll();
                }
            }
            case "globalExit" -> Shmem.run(shmem -> globalExit(shmem, Integer.parseInt(args[1])));
            default -> Shmem.run(shmem -> misbehave(shmem, args[0]));
        }
    }

    private static void globalExit(Shmem shmem, int status) {
        System.setOut(new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out))));
        System.out.println("buffered by PE " + shmem.myPe());
        shmem.barrierAll();
        if (shmem.myPe() == 1) {
            shmem.globalExit(status);
        }
        shmem.barrierAll();
        System.out.println("not reached");
    }

    private static void misbehave(Shmem shmem, String how) throws Exception {
        shmem.barrierAll();
        if (shmem.myPe() == 1) {
            switch (how) {
                case "throws" -> throw new IOException("no such mesh");
                case "exits" -> System.exit(3);
                case "killed" ->
                    new ProcessBuilder(
                                    "sh",
                                    "-c",
                                    "kill -KILL " + ProcessHandle.current().pid())
                            .start()
                            .waitFor();
                case "late" -> Thread.sleep(1000);
                default -> throw new IllegalArgumentException(how);
            }
        }
        try {
            shmem.barrierAll();
        } catch (PeerFailedException e) {
            System.out.println("PE " + shmem.myPe() + " saves its work, as " + e.getMessage());
            throw e;
        }
    }
}
