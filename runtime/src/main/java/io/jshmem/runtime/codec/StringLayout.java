package io.jshmem.runtime.codec;

/**
 * A count of twice the length, plus one if the string is wide; then one byte for each char, or two if it is wide. A
 * string is wide if a char lies outside Latin-1. Unlike UTF-8 this keeps lone surrogates, and is how the JVM holds
 * strings, so the narrow ones are copied in bulk.
 */
record StringLayout() implements Layout {
    @Override
    public long measure(Object value, long size, int depth) {
        String text = (String) value;
        long bytes = isNarrow(text) ? text.length() : 2L * text.length();
        return Wire.bounded(size + Wire.countBytes(text.length() << 1) + bytes);
    }

    @Override
    @SuppressWarnings("deprecation") // This getBytes keeps each char's low byte, and alone copies into a given array.
    public int put(Object value, byte[] buffer, int at) {
        String text = (String) value;
        if (!isNarrow(text)) {
            return putWide(text, buffer, at);
        }
        int start = Wire.putCount(buffer, at, text.length() << 1);
        text.getBytes(0, text.length(), buffer, start);
        return start + text.length();
    }

    @Override
    @SuppressWarnings("deprecation") // This constructor is Latin-1's, without the search for a charset's decoder.
    public Object take(Cursor in, int depth) {
        long header = in.count();
        long length = header >>> 1;
        if ((header & 1) != 0) {
            return wideAt(in.buffer, in.skip(2 * length), (int) length);
        }
        return new String(in.buffer, 0, in.skip(length), (int) length);
    }

    /** For a string that the JVM holds as Latin-1, the JIT sees that no char can be larger, and drops the loop. */
    private static boolean isNarrow(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xff) {
                return false;
            }
        }
        return true;
    }

    private static int putWide(String text, byte[] buffer, int at) {
        int start = Wire.putCount(buffer, at, text.length() << 1 | 1);
        for (int i = 0; i < text.length(); i++) {
            Wire.put(buffer, start + 2 * i, text.charAt(i));
        }
        return start + 2 * text.length();
    }

    private static String wideAt(byte[] buffer, int at, int length) {
        char[] chars = new char[length];
        int bits = 0;
        for (int i = 0; i < length; i++) {
            chars[i] = Wire.charAt(buffer, at + 2 * i);
            bits |= chars[i];
        }
        if (bits <= 0xff) {
            throw Refusals.corrupt("a wide string has no wide char");
        }
        return new String(chars);
    }
}
