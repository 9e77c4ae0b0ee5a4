package io.jshmem.runtime.progress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OversubscriptionTest {
    private static final long SLICE = 4_000_000;

    private final Oversubscription oversubscription = new Oversubscription();
    private long now = System.nanoTime();

    @Test
    void slicesLostToTheJitBringNoBanButARivalsDo() {
        yieldFor(SLICE, 100);
        assertThat(oversubscription.allowsYielding(now)).isTrue();
        yieldFor(SLICE, 1);
        assertThat(oversubscription.allowsYielding(now)).isFalse();
        assertThat(oversubscription.allowsYielding(now + SLICE)).isTrue();
    }

    @Test
    void onlyAYieldThatIsSlowForThisMachineStopsSpinning() {
        yieldFor(1_400, 50);
        assertThat(oversubscription.allowsSpinning()).isTrue();
        yieldFor(5_000, 1);
        assertThat(oversubscription.allowsSpinning()).isFalse();
        yieldFor(1_400, 16);
        assertThat(oversubscription.allowsSpinning()).isTrue();
    }

    private void yieldFor(long nanos, int times) {
        for (int i = 0; i < times; i++) {
            oversubscription.yielded(now, now + nanos);
            now += nanos;
        }
    }
}
