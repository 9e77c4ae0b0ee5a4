package io.jshmem.data;

import static io.jshmem.data.Teams.failsOn;
import static io.jshmem.data.Teams.onTeams;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.Team;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HaloTest {
    /** Member 1 owns nothing, member 3 wants nothing, and the others share several pieces. */
    private static Partition uneven(Team team) {
        return Partition.ofCounts(team, team.myPe() == 1 ? 0 : 5000 + team.myPe());
    }

    private static long[] wantedBy(int pe, Partition partition) {
        return new Random(pe).longs(pe == 3 ? 0 : 20_000, 0, partition.length()).toArray();
    }

    @Test
    void updateFillsOneGhostForEachDistinctForeignIndex() {
        onTeams(team -> {
            Partition partition = uneven(team);
            long[] wanted = wantedBy(team.myPe(), partition);
            Halo halo = Halo.of(partition, wanted);
            long foreign = Arrays.stream(wanted)
                    .filter(i -> partition.owner(i) != team.myPe())
                    .distinct()
                    .count();
            assertThat(halo.length()).isEqualTo(partition.count() + foreign);

            int[] slots = halo.slots();
            double[] doubles = new double[halo.length() + 1];
            long[] longs = new long[halo.length()];
            int[] ints = new int[halo.length()];
            float[] floats = new float[halo.length()];
            for (int round = 1; round <= 3; round++) {
                for (int i = 0; i < partition.count(); i++) {
                    ints[i] = (int) (partition.start() + i) * round;
                    doubles[i] = floats[i] = (float) ints[i];
                    longs[i] = (long) ints[i] << 30;
                }
                halo.update(doubles);
                halo.update(longs);
                halo.update(ints);
                halo.update(floats);
                for (int i = 0; i < wanted.length; i++) {
                    int slot = slots[i];
                    assertThat(new double[] {doubles[slot], (double) (longs[slot] >> 30), ints[slot], floats[slot]})
                            .containsOnly((double) wanted[i] * round);
                    i += round - 1;
                }
            }
            assertThat(doubles[halo.length()]).isZero();
            halo.destroy();
            assertThatIllegalStateException().isThrownBy(() -> halo.update(ints));
        });
    }

    @Test
    void accumulateTakesTheGhostsInTheMembersOrderAndLeavesThem() {
        onTeams(team -> {
            Partition partition = uneven(team);
            long[] wanted = wantedBy(team.myPe(), partition);
            Halo halo = Halo.of(
                    partition, Arrays.stream(wanted).mapToInt(i -> (int) i).toArray());
            double[] local = new double[halo.length()];
            Arrays.fill(local, contribution(team.myPe()));
            double[] expected = local.clone();
            for (int pe = 0; pe < team.nPes(); pe++) {
                for (long index :
                        Arrays.stream(wantedBy(pe, partition)).distinct().toArray()) {
                    if (pe != team.myPe() && partition.owner(index) == team.myPe()) {
                        expected[partition.offset(index)] += contribution(pe);
                    }
                }
            }
            halo.accumulate(Op.SUM, local);
            assertThat(local).isEqualTo(expected);
        });
    }

    /** Their sum depends on the order. */
    private static double contribution(int pe) {
        return new double[] {0.1, 1e16, 0.7, 3, -1e16}[pe];
    }

    @Test
    void everyOperatorGivesWhatAReductionGives() {
        Shmem.runThreads(2, shmem -> {
            Team team = shmem.world();
            Halo halo = Halo.of(Partition.blocks(team, 1), new int[] {0});
            int value = team.myPe() == 0 ? -1_234_567 : 7_654_321;
            for (Op op : List.of(Op.values()).subList(0, 9)) {
                int[][] ints = {{value}, {value}};
                long[][] longs = {{value}, {value}};
                halo.accumulate(op, ints[0]);
                halo.accumulate(op, longs[0]);
                team.allReduce(op, ints[1]);
                team.allReduce(op, longs[1]);
                assertThat(ints[0][0]).isEqualTo(team.myPe() == 0 ? ints[1][0] : value);
                assertThat(longs[0][0]).isEqualTo(team.myPe() == 0 ? longs[1][0] : value);
            }
            for (Op op : List.of(Op.SUM, Op.PROD, Op.MIN, Op.MAX)) {
                float[][] floats = {{value / 7f}, {value / 7f}};
                halo.accumulate(op, floats[0]);
                team.allReduce(op, floats[1]);
                assertThat(floats[0][0]).isEqualTo(team.myPe() == 0 ? floats[1][0] : value / 7f);
            }
            assertThatIllegalArgumentException().isThrownBy(() -> halo.accumulate(Op.XOR, new double[1]));
        });
    }

    @Test
    void aMemberThatSharesNothingIsNotWaitedFor() {
        Shmem.runThreads(3, shmem -> {
            int me = shmem.myPe();
            Halo halo = Halo.of(Partition.blocks(shmem.world(), 3), me == 0 ? new int[] {1} : new int[0]);
            int[] local = {me, -1};
            if (me == 2) {
                shmem.barrierAll();
            }
            halo.update(local);
            if (me != 2) {
                shmem.barrierAll();
            }
            assertThat(local).containsExactly(me, me == 0 ? 1 : -1);
        });
    }

    @Test
    void mistakesChangeNothingAndTheHaloStaysUsable() {
        Shmem.runThreads(2, shmem -> {
            Team team = shmem.world();
            int me = team.myPe();
            Partition partition = Partition.blocks(team, 10_000);
            failsOn(
                    1,
                    team,
                    IndexOutOfBoundsException.class,
                    "10000 lies",
                    () -> Halo.of(partition, new int[] {9999 + me}));
            failsOn(0, team, NullPointerException.class, "", () -> Halo.of(partition, me == 0 ? null : new int[0]));
            failsOn(-1, team, null, "length 11", () -> Halo.of(Partition.blocks(team, 10 + me), new int[0]));

            Halo halo = Halo.of(partition, IntStream.range(0, 5000).toArray());
            long[] local = new long[halo.length()];
            Arrays.fill(local, me + 1);
            if (me == 1) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> halo.update(new long[5000]))
                        .withMessageContaining("needs 10000");
                assertThatThrownBy(CompletableFuture.runAsync(() -> halo.update(local))::join)
                        .hasCauseInstanceOf(WrongThreadException.class);
            }
            failsOn(
                    -1,
                    team,
                    null,
                    "Halo.update(int[])",
                    me == 0 ? () -> halo.update(new int[5000]) : () -> halo.update(local));
            failsOn(
                    -1,
                    team,
                    null,
                    "accumulate(MAX, long[])",
                    me == 0 ? () -> halo.accumulate(Op.MAX, local) : () -> halo.update(local));
            Mailbox<Integer> mail = team.newMailbox(Integer.class);
            mail.onReceive((_, _) -> assertThatIllegalStateException().isThrownBy(() -> halo.update(local)));
            mail.send(0, 1);
            mail.destroy();
            assertThat(local).containsOnly(me + 1L);

            halo.update(local);
            assertThat(local[halo.slots()[4999]]).isEqualTo(1);
        });
    }

    @Test
    void anInterruptEndsNoUpdateAndStaysSet() {
        Shmem.runThreads(2, shmem -> {
            int me = shmem.myPe();
            Halo halo = Halo.of(Partition.blocks(shmem.world(), 2), new int[] {1 - me});
            long[] local = new long[2];
            for (long step = 1; step <= 4; step++) {
                local[0] = step;
                if (step == 2 && me == 0) {
                    Thread.currentThread().interrupt();
                } else if (step == 2) {
                    Thread.sleep(100);
                }
                halo.update(local);
                assertThat(Thread.interrupted()).isEqualTo(step == 2 && me == 0);
                assertThat(local[1]).isEqualTo(step);
            }
        });
    }

    /** The faces have 8 MB. A member that waits for a latch stands for one that computes. */
    @Test
    void beginWaitsForNobodyAndEndOnlyForTheNeighboursBegin() {
        CountDownLatch firstBegan = new CountDownLatch(1);
        CountDownLatch secondBeganAgain = new CountDownLatch(1);
        Shmem.runThreads(2, shmem -> {
            int me = shmem.myPe();
            BlockGrid grid =
                    BlockGrid.of(shmem.world(), 2, 1_000_000).split(2, 1).ghosts(1, 0);
            Halo halo = Halo.of(grid);
            int ghost = grid.index(1 - me, 999_999);
            long[] local = new long[grid.length()];
            Arrays.fill(local, 10 + me);
            if (me == 1) {
                assertThat(firstBegan.await(60, TimeUnit.SECONDS)).isTrue();
                halo.update(local);
                assertThat(local[ghost]).isEqualTo(10);
                Arrays.fill(local, 21);
                halo.begin(local);
                secondBeganAgain.countDown();
                halo.end();
            } else {
                halo.begin(local);
                firstBegan.countDown();
                assertThat(secondBeganAgain.await(60, TimeUnit.SECONDS)).isTrue();
                halo.end();
                assertThat(local[ghost]).isEqualTo(11);
                halo.update(local);
                assertThat(local[ghost]).isEqualTo(21);
            }
        });
    }

    @Test
    void betweenBeginAndEndAnyOtherCallIsAllowed() {
        Shmem.runThreads(2, shmem -> {
            Team team = shmem.world();
            int me = team.myPe();
            Halo halo = Halo.of(Partition.blocks(team, 2), new int[] {1 - me});
            Halo other = Halo.of(Partition.blocks(team, 2), new int[] {1 - me});
            int[] local = {me, -1};
            float[] floats = {me + 2, -1};
            assertThatIllegalStateException().isThrownBy(halo::end);
            halo.begin(local);
            assertThatIllegalStateException().isThrownBy(() -> halo.begin(local));
            assertThatIllegalStateException().isThrownBy(() -> halo.accumulate(Op.SUM, local));
            assertThatIllegalStateException().isThrownBy(halo::destroy);
            other.update(floats);
            team.sync();
            halo.end();
            assertThat(local).containsExactly(me, 1 - me);
            assertThat(floats).containsExactly(me + 2, 3 - me);
        });
    }
}
