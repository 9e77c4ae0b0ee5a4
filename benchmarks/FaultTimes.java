import io.jshmem.PeerFailedException;
import io.jshmem.Shmem;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** For the script "faults": PE 1 fails as the argument says, PE 0 waits in a barrier, and PE 2 never notices. */
class FaultTimes {
    void main(String[] args) {
        note("process", ProcessHandle.current().pid());
        Shmem.run(shmem -> {
            shmem.barrierAll();
            switch (shmem.myPe()) {
                case 0 -> await(shmem);
                case 1 -> fail(args[0]);
                default -> Thread.sleep(Duration.ofMinutes(1));
            }
        });
    }

    void await(Shmem shmem) {
        try {
            shmem.barrierAll();
        } catch (PeerFailedException e) {
            stamp("noticed");
            throw e;
        }
    }

    void fail(String how) throws Exception {
        // By then PE 0 is in its deepest sleep.
        Thread.sleep(500);
        long launcher = ProcessHandle.current().parent().orElseThrow().pid();
        switch (how) {
            case "throw" -> {
                stamp("failed");
                throw new IllegalStateException("on purpose");
            }
            case "exit" -> {
                stamp("failed");
                System.exit(3);
            }
            case "kill" -> signal("KILL", ProcessHandle.current().pid());
            case "launcher-term" -> signal("TERM", launcher);
            case "launcher-kill" -> signal("KILL", launcher);
            default -> throw new IllegalArgumentException(how);
        }
        Thread.sleep(Duration.ofMinutes(1));
    }

    void signal(String name, long pid) throws Exception {
        String script = "date '+failed %s%3N' >>stamps; kill -" + name + " " + pid;
        new ProcessBuilder("sh", "-c", script).start().waitFor();
    }

    void stamp(String event) {
        note(event, System.currentTimeMillis());
    }

    void note(String name, long number) {
        try (var stamps = new FileOutputStream("stamps", true)) {
            stamps.write((name + " " + number + "\n").getBytes(StandardCharsets.US_ASCII));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
