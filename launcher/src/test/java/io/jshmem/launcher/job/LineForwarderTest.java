package io.jshmem.launcher.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LineForwarderTest {
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final Console console = new Console(written, written, e -> {
        throw new AssertionError(e);
    });

    @Test
    void linesOfManyPesStayWholeAndInOrderHoweverTheyAreCut() throws InterruptedException {
        List<LineForwarder> forwarders = new ArrayList<>();
        for (int pe = 0; pe < 4; pe++) {
            forwarders.add(LineForwarder.start(inPieces(lines(""), pe), "[" + pe + "] ", console.out));
        }
        for (LineForwarder forwarder : forwarders) {
            forwarder.drain(System.nanoTime());
        }

        for (int pe = 0; pe < 4; pe++) {
            String tag = "[" + pe + "] ";
            assertThat(output().lines().filter(line -> line.startsWith(tag)))
                    .containsExactlyElementsOf(lines(tag).lines().toList());
        }
    }

    @Test
    void binaryOutputAndAnEndlessLineArriveUnchanged() throws InterruptedException {
        byte[] noise = new byte[100_000];
        new Random(1).nextBytes(noise);
        String text = new String(noise, ISO_8859_1) + "x".repeat(LineForwarder.LONGEST_LINE + 100_000);

        LineForwarder.start(inPieces(text, 0), "", console.out).drain(System.nanoTime());

        assertThat(output().equals(text)).isTrue();
    }

    @Test
    void aPipeThatSomebodyKeepsOpenLosesNothingAndDoesNotHoldUpTheEnd() throws IOException, InterruptedException {
        try (PipedOutputStream stray = new PipedOutputStream()) {
            PipedInputStream pipe = new PipedInputStream(stray);
            stray.write("last words".getBytes(ISO_8859_1));

            LineForwarder.start(pipe, "", console.out).drain(System.nanoTime());
            LineForwarder.start(inPieces("next\n", 0), "", console.out).drain(System.nanoTime());

            assertThat(output()).isEqualTo("last words\nnext\n");
        }
    }

    private String output() {
        return written.toString(ISO_8859_1);
    }

    private static String lines(String tag) {
        return IntStream.range(0, 2000)
                .mapToObj(i -> tag + Integer.toString(i).repeat(i % 40) + "\n")
                .collect(Collectors.joining());
    }

    private static InputStream inPieces(String text, long seed) {
        Random random = new Random(seed);
        return new ByteArrayInputStream(text.getBytes(ISO_8859_1)) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                return super.read(buffer, offset, Math.min(length, 1 + random.nextInt(300)));
            }
        };
    }
}
