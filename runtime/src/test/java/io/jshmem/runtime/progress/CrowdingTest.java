package io.jshmem.runtime.progress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CrowdingTest {
    private static final long SLICE = 4_000_000;

    private final Crowding crowding = new Crowding();
    private long now = System.nanoTime();

    @Test
    void slicesLostToTheJitBringNoBanButARivalsDo() {
        yieldFor(SLICE, 100);
        assertThat(crowding.allowsYielding(now)).isTrue();
        yieldFor(SLICE, 1);
        assertThat(crowding.allowsYielding(now)).isFalse();
        assertThat(crowding.allowsYielding(now + SLICE)).isTrue();
    }

    @Test
    void onlyAYieldThatIsSlowForThisMachineStopsSpinning() {
        yieldFor(1_400, 50);
        assertThat(crowding.allowsSpinning()).isTrue();
        yieldFor(5_000, 1);
        assertThat(crowding.allowsSpinning()).isFalse();
        yieldFor(1_400, 16);
        assertThat(crowding.allowsSpinning()).isTrue();
    }

    private void yieldFor(long nanos, int times) {
        for (int i = 0; i < times; i++) {
            crowding.yielded(now, now + nanos);
            now += nanos;
        }
    }
}
