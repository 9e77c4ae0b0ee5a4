package io.jshmem.spml.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.spi.Region;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spml.common.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded streams of frames, whole and damaged. */
@Timeout(120)
class FrameFuzzTest {
    private static final int STREAMS = 1500;
    private static final int PART = 256;
    private static final long[] EDGES = {
        -1,
        -8,
        0,
        1,
        7,
        PART - 1,
        PART,
        2 * PART,
        Frame.LONGEST_BODY + 1,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };

    private final Random random = new Random(7);

    private static byte[] frame(int tag, byte[] body) {
        byte[] frame = new byte[Frame.size(body.length)];
        ByteBuffer.wrap(frame)
                .order(ByteOrder.nativeOrder())
                .putInt(tag)
                .putInt(body.length)
                .put(body);
        return frame;
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void framesComeOutWholeHoweverTheStreamIsCut(boolean tight) throws IOException {
        BufferPool pool = new BufferPool();
        while (tight && !pool.isTight()) {
            var _ = pool.take(BufferPool.LARGEST);
        }
        List<byte[]> sent = new ArrayList<>();
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        for (int i = 0; i < 600; i++) {
            sent.add(noise(i % 50 == 0 ? Frame.LONGEST_BODY : random.nextInt(1 << random.nextInt(19))));
            stream.write(frame(Frame.PARCEL, sent.getLast()));
        }
        List<byte[]> got = new ArrayList<>();
        FrameReader reader = new FrameReader(
                pool,
                (_, in, at, length) -> got.add(in.memory.asSlice(at, length).toArray(JAVA_BYTE)));
        ByteBuffer left = ByteBuffer.wrap(stream.toByteArray());
        try (ReadableByteChannel socket = new Trickle(left)) {
            for (int polls = 0; left.hasRemaining(); polls++) {
                assertThat(polls).isLessThan(1_000_000);
                var _ = reader.poll(socket);
            }
        } finally {
            pool.close();
        }
        assertThat(Arrays.deepEquals(got.toArray(), sent.toArray())).isTrue();
    }

    private final class Trickle implements ReadableByteChannel {
        private final ByteBuffer left;

        Trickle(ByteBuffer left) {
            this.left = left;
        }

        @Override
        public int read(ByteBuffer to) {
            int count = Math.min(random.nextInt(1 << random.nextInt(20)), Math.min(to.remaining(), left.remaining()));
            to.put(left.slice(left.position(), count));
            left.position(left.position() + count);
            return count;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }

    /** Each stream comes from a PE of its own that knows the secret, since most cost their sender its connection. */
    @Test
    void damagedFramesTouchNothingOutsideWhatIsWritableAndBreakOnlyTheirConnection() throws IOException {
        MemorySegment all = Arena.ofAuto().allocate(9 * PART, 8);
        try (TestPe target = new TestPe(0, STREAMS + 1)) {
            var _ = target.transport.register(Region.ofWindow(1, List.of(all.asSlice(PART, PART)), true));
            var _ = target.transport.register(
                    Region.ofWindow(2, List.of(all.asSlice(3 * PART, PART - 4), all.asSlice(5 * PART, PART)), true));
            var _ = target.transport.register(Region.ofWindow(3, List.of(all.asSlice(7 * PART, PART)), false));
            target.transport.listen(parcel -> parcel.toArray(JAVA_BYTE));
            Handshake handshake = new Handshake(TestPe.SECRET.getBytes(UTF_8), TestPe.JOB);
            for (int pe = 1; pe <= STREAMS; pe++) {
                try (SocketChannel socket = SocketChannel.open(target.address())) {
                    Handshake.Exchange exchange = handshake.new Exchange(socket);
                    exchange.greet(pe, 0, target.address().getPort());
                    assertThat(exchange.read()).isTrue();
                    exchange.prove();
                    assertThat(exchange.read() && exchange.isAccepted()).isTrue();
                    socket.write(ByteBuffer.wrap(damagedStream()));
                    socket.shutdownOutput();
                    drain(socket);
                }
                // It throws if anything but a ProtocolException or a refusal came of the stream.
                var _ = target.transport.progress();
            }
        }
        for (int part = 0; part < 9; part++) {
            boolean changed =
                    all.asSlice((long) part * PART, PART).mismatch(MemorySegment.ofArray(new byte[PART])) >= 0;
            assertThat(changed).as("part %d has changed", part).isEqualTo(part == 1 || part == 3 || part == 5);
        }
        assertThat(all.asSlice(4 * PART - 4, 4).toArray(JAVA_BYTE)).containsOnly(0);
    }

    private static void drain(SocketChannel socket) {
        ByteBuffer replies = ByteBuffer.allocate(4096);
        try {
            while (socket.read(replies) >= 0) {
                replies.clear();
            }
        } catch (IOException _) {
            // A reset, as the target left bytes unread.
        }
    }

    private byte[] damagedStream() throws IOException {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        for (int i = 0; i < 16; i++) {
            byte[] frame = random.nextInt(12) == 0 ? frame(random.nextInt(9), noise(random.nextInt(40))) : request();
            ByteBuffer fields = ByteBuffer.wrap(frame).order(ByteOrder.nativeOrder());
            int at = random.nextInt(Math.min(frame.length, Frame.HEADER_BYTES + Frame.REQUEST_BYTES));
            switch (random.nextInt(10)) {
                case 0 -> frame[at] ^= (byte) (1 << random.nextInt(8));
                case 1 -> fields.putInt(at & -4, (int) EDGES[random.nextInt(EDGES.length)]);
                case 2 -> fields.putLong(at & -8, EDGES[random.nextInt(EDGES.length)]);
                default -> {}
            }
            stream.write(frame);
        }
        return stream.toByteArray();
    }

    private <T> T any(T[] choices, int first) {
        return choices[random.nextInt(first)];
    }

    private byte[] request() {
        int length = 8 * random.nextInt(12);
        long code = switch (random.nextInt(5)) {
            case 0 -> Request.put(0);
            case 1 -> Request.get(0);
            case 2 -> Request.atomic(any(AtomicOp.values(), 7), 4 << random.nextInt(2), random.nextBoolean());
            case 3 ->
                Request.accumulate(any(AccumulateOp.values(), 4), any(NumberType.values(), 4), random.nextBoolean());
            default -> Request.FLUSH;
        };
        code = code == Request.FLUSH ? code : Request.withLength(code, length);
        byte[] body = noise(Frame.REQUEST_BYTES + Request.dataBytes(code));
        ByteBuffer.wrap(body)
                .order(ByteOrder.nativeOrder())
                .putLong(code)
                .putLong(1 + random.nextInt(4))
                .putLong(4L * random.nextInt(-4, PART / 2 + 4));
        return frame(Frame.tag(Frame.REQUEST, random.nextInt(3)), body);
    }
}
