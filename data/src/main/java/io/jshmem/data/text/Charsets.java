package io.jshmem.data.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.stream.IntStream;

/** What must be known of a charset to cut a file among its bytes. */
public final class Charsets {
    /** No byte-order mark is longer. */
    public static final int MARK_BYTES = 4;

    private static final char BYTE_ORDER_MARK = '\ufeff';

    private Charsets() {}

    /** Whether each of these ASCII chars is that one byte, which is never part of another char. */
    public static boolean keepsApart(Charset charset, String ascii) {
        if (charset.equals(UTF_8)) {
            return true;
        } else if (!charset.canEncode() || !Arrays.equals(ascii.getBytes(charset), ascii.getBytes(UTF_8))) {
            return false;
        }
        int[] others = IntStream.range(0x80, Character.MIN_SURROGATE).toArray();
        byte[] bytes = new String(others, 0, others.length).getBytes(charset);
        return ascii.chars().allMatch(c -> ByteSearch.first(bytes, 0, bytes.length, c, c) == bytes.length);
    }

    /** The length of the byte-order mark among a file's first {@code count} bytes, or 0. */
    public static int markLength(InputFile file, Charset charset, byte[] head, int count) throws IOException {
        if (count >= 2 && (head[0] == -1 ? head[1] == -2 : head[0] == -2 && head[1] == -1)) {
            // The mark of UTF-16, whose bytes are valid in Latin-1.
            throw NotText.undecodable(file, charset, 0, head[0]);
        }
        byte[] mark = String.valueOf(BYTE_ORDER_MARK)
                .getBytes(charset.newEncoder().canEncode(BYTE_ORDER_MARK) ? charset : UTF_8);
        return Arrays.equals(head, 0, Math.min(count, mark.length), mark, 0, mark.length) ? mark.length : 0;
    }
}
