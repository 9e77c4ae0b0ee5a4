package io.jshmem;

import io.jshmem.runtime.codec.FixedFormat;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.message.Delivery;

/**
 * Delivers messages of one size by a copy of {@link ReceiverLoop}, and moves on to a second copy once they prove to be many.
 *
 * <p>The first is often compiled early in a job. While C2's queue is long, HotSpot keeps no profile of the receiver, and so
 * leaves it as a call that allocates each message: a quarter of the speed, and for good. The second copy is profiled afresh.
 */
final class FixedDelivery<T> implements Delivery<T> {
    /** Enough that start-up's compiling is over, and that warming another loop is cheap beside them. */
    static final long FIRST_MESSAGES = 1 << 24;

    private static final Copies FIRST = new Copies(ReceiverLoop.class);
    private static final Copies SECOND = new Copies(ReceiverLoop.class);

    private final Delivery<T> first;
    private final Delivery<T> second;
    private long messages;

    @SuppressWarnings("unchecked") // A copy implements what the original does.
    FixedDelivery(Mailbox.Receiver<? super T> receiver, Class<?> programs, FixedFormat<T> format) {
        first = (Delivery<T>) FIRST.newInstance(programs, format, receiver, format);
        second = (Delivery<T>) SECOND.newInstance(programs, format, receiver, format);
    }

    @Override
    public void deliver(int from, T message) {
        first.deliver(from, message);
    }

    @Override
    public void deliverAll(int from, Parcel parcel) {
        messages += parcel.left;
        (messages <= FIRST_MESSAGES ? first : second).deliverAll(from, parcel);
    }
}
