package io.jshmem;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.codec.FixedFormat;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.runtime.link.ParcelPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FixedDeliveryTest {
    private static final int PER_PARCEL = 1000;
    private static final StackWalker STACK = StackWalker.getInstance(
            Set.of(StackWalker.Option.SHOW_HIDDEN_FRAMES, StackWalker.Option.RETAIN_CLASS_REFERENCE));

    private final List<Class<?>> loops = new ArrayList<>();
    private long received;

    @Test
    void everyMessageArrivesOnceAndInOrderAcrossTheChangeOfLoop() {
        long total = (FixedDelivery.FIRST_MESSAGES / PER_PARCEL + 2) * PER_PARCEL;
        FixedDelivery<Long> delivery = new FixedDelivery<>(
                (_, message) -> {
                    if (message != received) {
                        throw new AssertionError(message + " came in place of " + received);
                    }
                    if (++received == 1 || received == total) {
                        loops.add(callingLoop());
                    }
                },
                getClass(),
                (FixedFormat<Long>) Codec.of(long.class).format());

        Parcel parcel = new ParcelPool().take(PER_PARCEL * Long.BYTES);
        for (long sent = 0; sent < total; ) {
            for (int i = 0; i < PER_PARCEL; i++) {
                ParcelBytes.putLong(parcel.bytes, i * Long.BYTES, sent++);
            }
            parcel.at = 0;
            parcel.left = PER_PARCEL;
            delivery.deliverAll(0, parcel);
        }

        assertThat(received).isEqualTo(total);
        assertThat(loops).hasSize(2).doesNotHaveDuplicates();
    }

    private static Class<?> callingLoop() {
        return STACK.walk(frames -> frames.filter(frame -> frame.getMethodName().equals("deliverAll"))
                .findFirst()
                .orElseThrow()
                .getDeclaringClass());
    }
}
