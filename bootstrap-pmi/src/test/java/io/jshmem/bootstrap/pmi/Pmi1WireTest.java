package io.jshmem.bootstrap.pmi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.os.InheritedSocket;
import io.jshmem.os.LibcFunction;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class Pmi1WireTest {
    private static final int AF_UNIX = 1;
    private static final int SOCK_STREAM = 1;

    /** The server is Slurm's in that it is slow to read, and takes one read for one command. */
    @Test
    void aLookUpDuringABarrierComesInAReadOfItsOwn() throws Exception {
        int[] ends = socketPair();
        InheritedSocket ours = new InheritedSocket(ends[0]);
        InheritedSocket server = new InheritedSocket(ends[1]);
        var silent = (Launcher.Events) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Launcher.Events.class}, (_, _, _) -> null);
        Pmi1Wire wire = Pmi1Wire.open(ours, silent);

        var barrier = CompletableFuture.supplyAsync(wire::barrier, Thread.ofPlatform()::start);
        while (!ours.hasUnreadOutput()) {
            Thread.sleep(1);
        }
        var lookUp = CompletableFuture.supplyAsync(() -> wire.ask("cmd=get key=k"), Thread.ofPlatform()::start);
        Thread.sleep(100);

        assertThat(readOnce(server)).isEqualTo("cmd=barrier_in\n");
        assertThat(readOnce(server)).isEqualTo("cmd=get key=k\n");
        server.send("cmd=get_result value=v\n".getBytes(US_ASCII));
        assertThat(lookUp.get()).containsEntry("value", "v");
        server.send("cmd=barrier_out\ncmd=finalize_ack\n".getBytes(US_ASCII));
        assertThat(barrier.get()).containsEntry("cmd", "barrier_out");
    }

    private static String readOnce(InheritedSocket socket) throws IOException {
        byte[] buffer = new byte[1024];
        return new String(buffer, 0, socket.read(buffer), US_ASCII);
    }

    private static int[] socketPair() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ends = arena.allocate(JAVA_INT, 2);
            assertThat(LibcFunction.returningInt("socketpair").call(AF_UNIX, SOCK_STREAM, 0, ends.address()))
                    .isZero();
            return ends.toArray(JAVA_INT);
        }
    }
}
