package io.jshmem.it.network;

import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.testing.Command;

/** PE 1 leaves in the way that the argument names, with transfers under way in both directions. */
public final class Leaving {
    public static void main(String[] args) {
        Shmem.run(shmem -> {
            SymmetricLongs local = shmem.allocateLongs(1 << 17);
            SymmetricLongs remote = shmem.allocateLongs(local.length());
            int other = shmem.myPe() == 1 ? 0 : 1;
            for (int round = 0; round < 100_000; round++) {
                remote.on(other).putNbi(0, local);
                remote.on(other).getNbi(0, local);
                if (shmem.myPe() == 1 && round == 30) {
                    leave(shmem, args[0]);
                }
                shmem.quiet();
            }
            System.out.println("PE " + shmem.myPe() + " went on");
        });
    }

    private static void leave(Shmem shmem, String how) {
        switch (how) {
            case "kill" ->
                Command.of("sh", "-c", "kill -9 " + ProcessHandle.current().pid())
                        .run();
            case "exit" -> shmem.globalExit(7);
            default -> throw new IllegalStateException("on purpose");
        }
    }
}
