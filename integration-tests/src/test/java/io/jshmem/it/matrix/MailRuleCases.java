package io.jshmem.it.matrix;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.CollectiveMismatchException;
import io.jshmem.Mailbox;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** What a mailbox refuses, and how it reports a receiver's failure and mail that nobody took. */
public final class MailRuleCases {
    private MailRuleCases() {}

    static void otherThreadsAreRefusedAndChangeNothing(Shmem shmem) throws Exception {
        Mailbox<Long> mailbox = shmem.world().newMailbox(Long.class);
        mailbox.send(shmem.myPe(), 1L);
        CompletableFuture.runAsync(
                        () -> Witness.assertEachThrows(
                                WrongThreadException.class,
                                () -> mailbox.send(shmem.myPe(), 2L),
                                () -> mailbox.onReceive((_, _) -> {}),
                                mailbox::flush,
                                mailbox::poll,
                                mailbox::receive,
                                mailbox::tryReceive,
                                mailbox::lastSender,
                                mailbox::drain,
                                mailbox::destroy),
                        Thread::startVirtualThread)
                .get();
        assertEquals(shmem.nPes(), mailbox.drain());
        assertEquals(1L, mailbox.receive());
        mailbox.destroy();
    }

    static void badArgumentsSendNothing(Shmem shmem) {
        Mailbox<String> mailbox = shmem.world().newMailbox(String.class);
        Witness.assertEachThrows(
                IndexOutOfBoundsException.class,
                () -> mailbox.send(-1, ""),
                () -> mailbox.send(shmem.nPes(), ""),
                () -> mailbox.receive(-1));
        assertThrows(NullPointerException.class, () -> mailbox.send(0, null));
        mailbox.onReceive((_, _) -> {});
        Witness.assertEachThrows(IllegalStateException.class, mailbox::receive, mailbox::tryReceive);
        assertEquals(0, mailbox.drain());
        mailbox.destroy();
        Witness.assertEachThrows(IllegalStateException.class, () -> mailbox.send(0, ""), mailbox::poll, mailbox::drain);
    }

    @MinPes(2)
    static void membersMustAgreeOnTheTypeAndTheMailbox(Shmem shmem) {
        Team world = shmem.world();
        boolean odd = shmem.myPe() == 1;
        Class<?> type = odd ? Integer.class : Long.class;
        assertThatThrownBy(() -> world.newMailbox(type))
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContaining("newMailbox(Integer)");
        Class<?> unfit = odd ? Thread.class : Long.class;
        assertThatThrownBy(() -> world.newMailbox(unfit))
                .isInstanceOf(odd ? IllegalArgumentException.class : CollectiveMismatchException.class)
                .hasMessageContaining("Thread");
        Mailbox<Long> first = world.newMailbox(Long.class);
        Mailbox<Long> second = world.newMailbox(Long.class);
        first.send(shmem.myPe(), 3L);
        assertThrows(CollectiveMismatchException.class, (odd ? first : second)::drain);
        assertEquals(shmem.nPes(), first.drain());
        assertEquals(3L, first.receive());
        first.destroy();
        second.destroy();
    }

    static void aReceiverMaySendAndPutButNotWaitForMail(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        Mailbox<Integer> mailbox = shmem.world().newMailbox(Integer.class);
        Mailbox<Integer> other = shmem.world().newMailbox(Integer.class);
        SymmetricLongs counter = shmem.allocateLongs(1);
        boolean[] inside = {false};
        int[] nested = {0};
        other.onReceive((_, _) -> nested[0] += inside[0] ? 1_000_000 : 1);
        mailbox.onReceive((from, _) -> {
            inside[0] = true;
            Witness.assertEachThrows(
                    IllegalStateException.class,
                    shmem::barrierAll,
                    () -> shmem.allocateLongs(1),
                    () -> shmem.world().values(Long.class).allGather(1L),
                    () -> other.onReceive((_, _) -> {}),
                    mailbox::poll,
                    other::poll,
                    other::receive,
                    other::drain);
            IntStream.range(0, 20_000).forEach(i -> other.send(ring.me(), i));
            assertEquals(0, counter.on(from).fetchAdd(0, 1));
            inside[0] = false;
        });
        mailbox.send(ring.next(), 0);
        mailbox.destroy();
        other.destroy();
        assertEquals(20_000, nested[0]);
        counter.free();
    }

    static void aReceiversExceptionLeavesTheSendOrPollThatRanIt(Shmem shmem) {
        Mailbox<Integer> mailbox = shmem.world().newMailbox(Integer.class);
        int[] next = {0};
        mailbox.onReceive((_, number) -> {
            assertEquals(next[0]++, number);
            if (number % 10_000 == 1) {
                throw new ArithmeticException("number " + number);
            }
        });
        int thrown = 0;
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        for (int i = 0; next[0] < 30_002 && System.nanoTime() < deadline; i++) {
            try {
                if (i < 30_002) {
                    mailbox.send(shmem.myPe(), i);
                } else {
                    mailbox.poll();
                }
            } catch (ArithmeticException e) {
                thrown++;
            }
        }
        assertEquals(4, thrown);
        assertEquals(30_002L * shmem.nPes(), mailbox.drain());
        mailbox.destroy();
    }

    static void drainFinishesAndThenFailsOnEveryMember(Shmem shmem) {
        int last = shmem.nPes() - 1;
        Mailbox<String> mailbox = shmem.world().newMailbox(String.class);
        int[] handled = {0};
        mailbox.onReceive((_, word) -> {
            handled[0]++;
            if (word.equals("bad")) {
                throw new ArithmeticException("a bad word");
            }
        });
        mailbox.send(last, "bad");
        mailbox.send(last, "good");
        assertThatThrownBy(mailbox::drain)
                .isInstanceOf(shmem.myPe() == last ? ArithmeticException.class : CollectiveMismatchException.class)
                .hasMessageContaining("a bad word");
        assertEquals(shmem.myPe() == last ? 2 * shmem.nPes() : 0, handled[0]);
        mailbox.send(last, "good");
        assertEquals(shmem.nPes(), mailbox.drain());
        mailbox.destroy();
    }

    static void mailThatNobodyTookIsReportedOnEveryMember(Shmem shmem) {
        Team team = shmem.world().split(0, 0).orElseThrow();
        Mailbox<Long> first = team.newMailbox(Long.class);
        Mailbox<String> second = team.newMailbox(String.class);
        second.onReceive((_, _) -> {});
        if (shmem.myPe() == 0) {
            IntStream.range(0, 3).forEach(_ -> first.send(team.nPes() - 1, 1L));
            IntStream.range(0, 2).forEach(_ -> second.send(team.nPes() - 1, ""));
        }
        assertThatThrownBy(first::destroy)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("3 messages of mailbox #1 of Long");
        assertThatThrownBy(team::destroy)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("2 messages of mailbox #2 of String");
        assertThrows(IllegalStateException.class, team::sync);
    }
}
