package io.jshmem.it.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.Codec;
import io.jshmem.CollectiveMismatchException;
import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Service;
import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import io.jshmem.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** Services, and drains of several mailboxes. */
public final class ServiceCases {
    private ServiceCases() {}

    static void callsAreAnsweredInOrder(Shmem shmem) {
        int count = 6000 / shmem.nPes();
        int[] asked = new int[shmem.nPes()];
        Service<Integer, String> service = shmem.world().newService(Integer.class, String.class, (from, number) -> {
            assertEquals(asked[from]++, number);
            return shmem.myPe() + ":" + number + (number == 7 ? "x".repeat(100_000) : "");
        });
        int[] answered = new int[shmem.nPes()];
        for (int i = 0; i < count; i++) {
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                int target = pe;
                String expected = pe + ":" + i + (i == 7 ? "x".repeat(100_000) : "");
                int number = i;
                if (i % 200 == 7) {
                    assertEquals(expected, service.call(pe, i));
                    assertEquals(i, answered[pe]++);
                } else {
                    service.call(pe, i, answer -> {
                        assertEquals(expected, answer);
                        assertEquals(number, answered[target]++);
                    });
                }
            }
        }
        service.drain();
        assertThat(answered).containsOnly(count);
        assertThat(asked).containsOnly(count);
        assertEquals(0, service.poll());
        service.destroy();
        assertThrows(IllegalStateException.class, () -> service.call(0, 0));
    }

    static void handlersAndThensMayMakeBufferedCallsOnly(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        AtomicReference<Service<Integer, Integer>> self = new AtomicReference<>();
        long[] thens = {0};
        self.set(shmem.world().newService(Integer.class, Integer.class, (_, depth) -> {
            Service<Integer, Integer> service = self.get();
            Witness.assertEachThrows(
                    IllegalStateException.class, () -> service.call(0, 0), service::poll, service::drain);
            if (depth > 0) {
                service.call(ring.next(), depth - 1, _ -> service.call(ring.previous(), 0, _ -> thens[0]++));
            }
            return depth;
        }));
        self.get().call(ring.next(), 20, _ -> {});
        self.get().destroy();
        assertEquals(20L * shmem.nPes(), shmem.world().allReduce(Op.SUM, thens[0]));
    }

    static void pollCountsHandlersAndThens(Shmem shmem) {
        Service<Long, Long> service = shmem.world().newService(Long.class, Long.class, (_, n) -> 10 / n);
        service.call(shmem.myPe(), 1L, _ -> {});
        service.call(shmem.myPe(), 2L, _ -> {});
        int ran = 0;
        for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(30); ran < 4 && System.nanoTime() < end; ) {
            ran += service.poll();
        }
        assertEquals(4, ran);
        service.destroy();
    }

    static void aHandlersExceptionGoesToTheCaller(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        Service<Long, Long> service =
                shmem.world().newService(Long.class, Long.class, (_, n) -> n < 0 ? null : (Long) (100 / n));
        assertThatThrownBy(() -> service.call(ring.next(), 0L))
                .isExactlyInstanceOf(ShmemException.class)
                .hasMessageContaining("service #")
                .hasMessageContaining("on PE " + ring.next() + ", java.lang.ArithmeticException");
        assertThatThrownBy(() -> service.call(ring.next(), -1L)).hasMessageContaining("returned null");
        service.drain();

        List<Long> answers = new ArrayList<>();
        for (long n : new long[] {1, shmem.myPe() == 0 ? 0 : 2, 4}) {
            service.call(ring.next(), n, answers::add);
        }
        assertThatThrownBy(service::drain)
                .isExactlyInstanceOf(shmem.myPe() == 0 ? ShmemException.class : CollectiveMismatchException.class)
                .hasMessageContaining("ArithmeticException");
        assertEquals(shmem.myPe() == 0 ? List.of(100L, 25L) : List.of(100L, 50L, 25L), answers);

        service.call(ring.next(), 5L, _ -> {
            throw new UnsupportedOperationException("in then");
        });
        service.call(ring.next(), 10L, answers::add);
        assertThrows(UnsupportedOperationException.class, service::drain);
        assertEquals(10, answers.getLast());
        service.destroy();
    }

    /** Each answer must still meet its own caller. */
    static void aCodecThatFailsCostsOneCall(Shmem shmem) {
        Codec<Integer> noThrees = Codec.of("no threes", n -> new byte[n], bytes -> {
            assertThat(bytes.length).isNotEqualTo(3);
            return bytes.length;
        });
        Service<Integer, Integer> service = shmem.world().newService(noThrees, noThrees, (_, n) -> n + 1);
        List<String> answers = new ArrayList<>();
        for (int n = 1; n <= 4; n++) {
            int asked = n;
            service.call(Ring.of(shmem).next(), n, answer -> answers.add(asked + ">" + answer));
        }
        assertThrows(ShmemException.class, service::drain);
        assertEquals(List.of("1>2", "4>5"), answers);
        service.destroy();
    }

    @MinPes(2)
    static void membersMustAgreeOnBothTypes(Shmem shmem) {
        Team world = shmem.world();
        boolean odd = shmem.myPe() == 1;
        Witness.assertEachThrows(
                CollectiveMismatchException.class,
                odd
                        ? () -> world.newService(Long.class, Long.class, (_, n) -> n)
                        : () -> world.newService(Long.class, String.class, (_, _) -> ""),
                odd ? () -> world.newMailbox(Long.class) : () -> world.newService(Long.class, Long.class, (_, n) -> n));
        Witness.assertEachThrows(
                odd ? NullPointerException.class : CollectiveMismatchException.class,
                () -> world.newService(Long.class, Long.class, odd ? null : (_, n) -> n));
    }

    static void drainAllOutlastsMailboxesThatSendToOneAnother(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        Mailbox<Integer> pings = shmem.world().newMailbox(Integer.class);
        Mailbox<String> pongs = shmem.world().newMailbox(String.class);
        pings.onReceive((_, left) -> pongs.send(ring.next(), "x".repeat(left)));
        pongs.onReceive((from, text) -> {
            if (!text.isEmpty()) {
                pings.send(from, text.length() - 1);
            }
        });
        pings.send(ring.next(), 14);
        assertEquals(30L * shmem.nPes(), Mailbox.drainAll(pings, pongs));
        assertEquals(0, pongs.drain());

        Team other = shmem.world().split(0, 0).orElseThrow();
        Mailbox<Long> elsewhere = other.newMailbox(Long.class);
        Witness.assertEachThrows(
                IllegalArgumentException.class,
                Mailbox::drainAll,
                () -> Mailbox.drainAll(pings, pongs, pings),
                () -> Mailbox.drainAll(pings, elsewhere));
        if (shmem.nPes() > 1) {
            assertThrows(
                    CollectiveMismatchException.class,
                    shmem.myPe() == 0 ? () -> Mailbox.drainAll(pings, pongs) : () -> Mailbox.drainAll(pongs, pings));
        }
        other.destroy();
        pings.destroy();
        pongs.destroy();
    }
}
