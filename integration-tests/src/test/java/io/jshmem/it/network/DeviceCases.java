package io.jshmem.it.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Access;
import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Window;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/** For two PEs in {@code tools/check-rdma}: the device must count at least the packets that each feature's bytes need. */
final class DeviceCases {
    private static final Path SENT = Path.of("/sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts");
    private static final int LARGEST_PACKET = 4096;
    private static final int WORDS = 1 << 17;
    private static final long BYTES = (long) WORDS * Long.BYTES;

    private DeviceCases() {}

    static void itCarriesPutsAndGets(Shmem shmem) throws Exception {
        SymmetricLongs array = shmem.allocateLongs(WORDS);
        long[] sent = new SplittableRandom(shmem.myPe()).longs(WORDS).toArray();
        long[] back = new long[WORDS];
        carries(shmem, "puts and gets", 2 * BYTES, "spml." + shmem.transportTo(other(shmem)) + ".bytes", () -> {
            array.on(other(shmem)).put(0, sent);
            shmem.quiet();
            array.on(other(shmem)).get(0, back);
        });
        assertThat(back).isEqualTo(sent);
        array.free();
    }

    static void itCarriesMail(Shmem shmem) throws Exception {
        Mailbox<Long> mailbox = shmem.world().newMailbox(Long.class);
        long[] sum = {0};
        mailbox.onReceive((_, number) -> sum[0] += number);
        carries(shmem, "mail", BYTES, "runtime.mail.messages", () -> {
            new SplittableRandom(shmem.myPe()).longs(WORDS).forEach(number -> mailbox.send(other(shmem), number));
            var _ = mailbox.drain();
        });
        assertThat(sum[0])
                .isEqualTo(new SplittableRandom(other(shmem)).longs(WORDS).sum());
        mailbox.destroy();
    }

    /** Under emulation no loop is quick enough to count as a burst, but an accumulate always goes in batches. */
    static void itCarriesBatches(Shmem shmem) throws Exception {
        SymmetricLongs bins = shmem.allocateLongs(WORDS);
        long[] sent = new SplittableRandom(1).longs(WORDS).toArray();
        carries(
                shmem,
                "batches",
                BYTES,
                "runtime.batch.batches",
                () -> bins.on(other(shmem)).accumulate(Op.SUM, 0, sent));
        assertThat(bins.toArray()).isEqualTo(sent);
        bins.free();
    }

    static void itCarriesAReadOnlyMappedFile(Shmem shmem) throws Exception {
        byte[] contents = new byte[(int) BYTES];
        new SplittableRandom(2).nextBytes(contents);
        byte[] fetched = new byte[contents.length];
        Path path = Files.write(Files.createTempFile("window", null), contents);
        try (Arena arena = Arena.ofShared();
                FileChannel file = FileChannel.open(path)) {
            Window window = shmem.expose(Access.READ_ONLY, file.map(FileChannel.MapMode.READ_ONLY, 0, BYTES, arena));
            carries(
                    shmem,
                    "a read-only window",
                    BYTES,
                    "runtime.link.parcels",
                    () -> window.bytes().on(other(shmem)).get(0, fetched));
            window.free();
        } finally {
            Files.delete(path);
        }
        assertThat(fetched).isEqualTo(contents);
    }

    private static int other(Shmem shmem) {
        return 1 - shmem.myPe();
    }

    private static void carries(Shmem shmem, String what, long bytesPerPe, String counter, Runnable work)
            throws Exception {
        long counted = shmem.counters().get(counter);
        long before = sentPackets();
        shmem.barrierAll();
        work.run();
        shmem.barrierAll();
        long packets = sentPackets() - before;
        assertThat(shmem.counters().get(counter)).as(counter).isGreaterThan(counted);
        assertThat(packets).as("the packets for " + what).isGreaterThanOrEqualTo(2 * bytesPerPe / LARGEST_PACKET);
        if (shmem.myPe() == 0) {
            System.out.println("rxe0 sent " + packets + " packets for " + 2 * bytesPerPe + " bytes of " + what);
        }
    }

    /** The kernel keeps a reading for 10 ms. */
    private static long sentPackets() throws Exception {
        Thread.sleep(50);
        return Long.parseLong(Files.readString(SENT).strip());
    }
}
