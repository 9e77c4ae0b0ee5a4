package io.jshmem.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Cmp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Three classic mistakes, each beside its cure. */
@Tag("slow")
class OrderCheckTest {
    private static final int SEEDS = 10;
    private static final long DATA = 42;

    enum Mistake {
        NO_FENCE_BETWEEN_DATA_AND_FLAG {
            @Override
            long seenByPe1(Shmem shmem, SymmetricLongs words, boolean cured) {
                if (shmem.myPe() == 0) {
                    words.on(1).put(0, DATA);
                    if (cured) {
                        shmem.fence();
                    }
                    words.on(1).put(1, 1);
                } else {
                    words.waitUntil(1, Cmp.EQ, 1);
                }
                return words.get(0);
            }
        },
        GET_BUFFER_READ_BEFORE_QUIET {
            @Override
            long seenByPe1(Shmem shmem, SymmetricLongs words, boolean cured) {
                words.set(0, DATA);
                shmem.barrierAll();
                long[] buffer = new long[1];
                words.on(0).getNbi(0, buffer);
                if (cured) {
                    shmem.quiet();
                }
                return buffer[0];
            }
        },
        SYNC_IN_PLACE_OF_BARRIER {
            @Override
            long seenByPe1(Shmem shmem, SymmetricLongs words, boolean cured) {
                if (shmem.myPe() == 0) {
                    words.on(1).put(0, DATA);
                }
                if (cured) {
                    shmem.barrierAll();
                } else {
                    shmem.world().sync();
                }
                return words.get(0);
            }
        };

        abstract long seenByPe1(Shmem shmem, SymmetricLongs words, boolean cured);
    }

    @ParameterizedTest
    @EnumSource
    void theMistakeShowsForNineSeedsInTen(Mistake mistake) {
        assertThat(wrongAnswers(mistake, false, SEEDS)).isGreaterThanOrEqualTo(9);
    }

    @ParameterizedTest
    @EnumSource
    void theCureAlwaysWorks(Mistake mistake) {
        assertThat(wrongAnswers(mistake, true, 3)).isZero();
    }

    private static int wrongAnswers(Mistake mistake, boolean cured, int seeds) {
        AtomicInteger wrong = new AtomicInteger();
        IntStream.range(0, seeds)
                .forEach(seed -> Shmem.builder()
                        .set("runtime.check-ordering", Integer.toString(seed))
                        .runThreads(2, shmem -> {
                            long seen = mistake.seenByPe1(shmem, shmem.allocateLongs(2), cured);
                            if (shmem.myPe() == 1 && seen != DATA) {
                                wrong.incrementAndGet();
                            }
                        }));
        return wrong.get();
    }
}
