package io.jshmem.launcher.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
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
    private final Console console = new Console(written, written, true, e -> {
        throw new AssertionError(e);
    });

    @Test
    void linesOfManyPesStayWholeAndInOrderHoweverTheyAreCut() throws InterruptedException {
        List<LineForwarder> forwarders = new ArrayList<>();
        for (int pe = 0; pe < 4; pe++) {
            forwarders.add(start(inPieces(lines(""), pe), "[" + pe + "] "));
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

        start(inPieces(text, 0), "").drain(System.nanoTime());

        assertThat(output().equals(text)).isTrue();
    }

    @Test
    void aPipeThatSomebodyKeepsOpenLosesNothingAndDoesNotHoldUpTheEnd() throws IOException, InterruptedException {
        try (PipedOutputStream stray = new PipedOutputStream()) {
            PipedInputStream pipe = new PipedInputStream(stray);
            stray.write("last words".getBytes(ISO_8859_1));

            start(pipe, "").drain(System.nanoTime());
            start(inPieces("next\n", 0), "").drain(System.nanoTime());

            assertThat(output()).isEqualTo("last words\nnext\n");
        }
    }

    @Test
    void aPromptShowsAndAnotherPesLineWaitsAndThenBreaksIt() throws IOException, InterruptedException {
        PipedOutputStream asker = new PipedOutputStream();
        LineForwarder first = start(new PipedInputStream(asker), "[0] ");
        long asked = System.nanoTime();
        asker.write("How many? ".getBytes(ISO_8859_1));
        asker.flush();
        awaitOutput("[0] How many? ");

        start(inPieces("news\n", 0), "[1] ").drain(System.nanoTime());
        assertThat(System.nanoTime() - asked).isGreaterThan(Console.RIGHT_OF_WAY.toNanos());
        asker.write("got 5\n".getBytes(ISO_8859_1));
        asker.close();
        first.drain(System.nanoTime());

        assertThat(output()).isEqualTo("[0] How many? \n[1] news\n[0] got 5\n");
    }

    @Test
    void aLineThatAFullBufferCutIsNoPrompt() throws IOException, InterruptedException {
        PipedOutputStream buffered = new PipedOutputStream();
        PipedInputStream pipe = new PipedInputStream(buffered, 8192);
        String whole = "x".repeat(8188) + "\n";
        buffered.write((whole + "cut").getBytes(ISO_8859_1));
        LineForwarder first = start(pipe, "");
        awaitOutput(whole);
        Thread.sleep(200);

        start(inPieces("other\n", 0), "").drain(System.nanoTime());
        buffered.write(" short\n".getBytes(ISO_8859_1));
        buffered.close();
        first.drain(System.nanoTime());

        assertThat(output()).isEqualTo(whole + "other\ncut short\n");
    }

    @Test
    void theLaunchersMessageStartsOnANewLineOfAFileThatBothStreamsShare() throws InterruptedException {
        start(inPieces("50%", 0), "").drain(System.nanoTime());
        console.say("the end");
        console.finish();

        assertThat(output()).isEqualTo("50%\njshmem: the end\n");
    }

    private LineForwarder start(InputStream source, String tag) {
        return LineForwarder.start(source, tag, console.out, OutputStream.nullOutputStream());
    }

    private void awaitOutput(String text) throws InterruptedException {
        for (int i = 0; i < 6000 && !output().equals(text); i++) {
            Thread.sleep(5);
        }
        assertThat(output()).isEqualTo(text);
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
