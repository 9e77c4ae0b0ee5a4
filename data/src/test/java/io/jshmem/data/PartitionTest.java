package io.jshmem.data;

import static io.jshmem.data.Teams.failsOn;
import static io.jshmem.data.Teams.onTeams;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.CollectiveMismatchException;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.Team;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PartitionTest {
    @Test
    void blocksGiveTheFirstMembersOneMore() {
        Shmem.runThreads(4, shmem -> {
            Partition ten = Partition.blocks(shmem.world(), 10);
            assertThat(IntStream.range(0, 4).mapToLong(ten::count)).containsExactly(3L, 3L, 2L, 2L);
            assertThat(ten.start()).isEqualTo(new long[] {0, 3, 6, 8}[shmem.myPe()]);
            assertThatIndexOutOfBoundsException().isThrownBy(() -> ten.owner(10));
            assertThatIndexOutOfBoundsException().isThrownBy(() -> ten.offset(-1));
            assertThatIndexOutOfBoundsException().isThrownBy(() -> ten.count(4));
            assertThatIllegalArgumentException().isThrownBy(() -> Partition.blocks(shmem.world(), -1));

            Partition huge = Partition.blocks(shmem.world(), Long.MAX_VALUE);
            assertThat(huge.owner(Long.MAX_VALUE - 1)).isEqualTo(3);
            assertThat(huge.offset(huge.start(2) + 7)).isEqualTo(7);
            assertThatIllegalArgumentException().isThrownBy(huge::count).withMessageContaining("an int holds");
            assertThatIllegalArgumentException().isThrownBy(() -> huge.offset(1L << 40));
        });
    }

    @Test
    void everyIndexHasOneOwnerAmongRunsThatMayBeEmpty() {
        onTeams(team -> {
            Random random = new Random(team.myPe() * 7919L);
            for (int trial = 0; trial < 40; trial++) {
                int mine = Math.max(0, random.nextInt(9) - 4);
                Partition partition = Partition.ofCounts(team, mine);
                assertThat(partition.count()).isEqualTo(mine);
                assertThat(partition.start()).isEqualTo(team.exclusiveScan(Op.SUM, (long) mine));
                for (long index = 0; index < partition.length(); index++) {
                    int owner = partition.owner(index);
                    assertThat(partition.start(owner) + partition.offset(index)).isEqualTo(index);
                    assertThat((long) partition.offset(index)).isBetween(0L, partition.count(owner) - 1);
                }
            }
        });
    }

    @Test
    void badCountsAndDifferentCallsFailOnEveryMember() {
        Shmem.runThreads(3, shmem -> {
            Team team = shmem.world();
            boolean odd = team.myPe() == 1;
            failsOn(1, team, IllegalArgumentException.class, "not -5", () -> Partition.ofCounts(team, odd ? -5 : 1));
            assertThatIllegalArgumentException().isThrownBy(() -> Partition.ofCounts(team, Long.MAX_VALUE));
            assertThatThrownBy(odd ? team::sync : () -> Partition.ofCounts(team, 1))
                    .isInstanceOf(CollectiveMismatchException.class);
        });
    }
}
