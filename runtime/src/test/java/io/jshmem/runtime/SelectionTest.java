package io.jshmem.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.ConfigurationException;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the PEs of a job agree on their components. */
class SelectionTest {
    @Test
    void aTransportThatNobodyNeedsIsNeverBuilt() {
        Shmem.builder()
                .set("spml", "sm,counting")
                .set("spml.counting.broken-on", "0")
                .runThreads(2, shmem -> assertThat(shmem.transportTo(1)).isEqualTo("sm"));
    }

    @Test
    void oneThatFailsOnOnePeIsDroppedByAll() {
        Shmem.builder()
                .set("spml.counting.priority", "200")
                .set("spml.counting.broken-on", "2")
                .runThreads(3, shmem -> assertThat(shmem.transportTo(0)).isEqualTo("sm"));
    }

    @Test
    void oneThatWasAskedForStopsTheJobWithItsReason() {
        Shmem.Builder job = Shmem.builder().set("spml", "counting").set("spml.counting.broken-on", "2");
        assertThatThrownBy(() -> job.runThreads(3, _ -> {}))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("spml.select", "on PE 2, its cable is out");
    }

    @Test
    void anUnreachedPeerGivesEachComponentsReason() {
        Shmem.Builder job = Shmem.builder().set("bootstrap.threads.nodes", "2").set("spml.counting.broken-on", "1");
        assertThatThrownBy(() -> job.runThreads(2, _ -> {}))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(
                        "no transport reaches PE 1",
                        "do not exclude tcp",
                        "counting: on PE 1, its cable is out",
                        "sm: ");
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 1"})
    void anIncoherentTransportCarriesEvenANeighboursAtomics(boolean coherent, long carried) {
        Shmem.builder()
                .set("bootstrap.threads.nodes", "2")
                .set("spml.counting.messenger", "true")
                .set("spml.counting.coherent", Boolean.toString(coherent))
                .runThreads(4, shmem -> {
                    SymmetricLongs word = shmem.allocateLongs(1);
                    int neighbour = shmem.myPe() ^ 1;
                    word.on(neighbour).add(0, 5);
                    shmem.barrierAll();
                    assertThat(word.get(0)).isEqualTo(5);
                    assertThat(shmem.transportTo(neighbour)).isEqualTo("sm");
                    assertThat(shmem.transportTo(shmem.myPe() ^ 2)).isEqualTo("counting");
                    assertThat(shmem.counters()).containsEntry("spml.counting.atomics", carried);
                });
    }

    @ParameterizedTest
    @CsvSource({
        "memheap.key-exchange, sometimes",
        "runtime.check-ordering, maybe",
        "runtime.max-teams, 1",
        "memheap.max-size, lots"
    })
    void aBadValueNamesItsKey(String key, String value) {
        assertThatThrownBy(() -> Shmem.builder().set(key, value).runThreads(1, _ -> {}))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(key, value);
    }
}
