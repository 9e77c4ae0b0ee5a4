package io.jshmem.mca;

import java.util.Locale;

/** Users' text as keys and in messages. */
final class Text {
    private static final int LONGEST_QUOTE = 200;

    private Text() {}

    /** The form in which all spellings of a key are equal. It is also Open MPI's spelling. */
    static String fold(String key) {
        return key.toLowerCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    }

    /** In quotes, cut to a readable length, with the characters that a terminal would hide or obey spelled out. */
    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < Math.min(text.length(), LONGEST_QUOTE); i++) {
            char c = text.charAt(i);
            boolean hidden = Character.isISOControl(c)
                    || Character.getType(c) == Character.FORMAT
                    || (c != ' ' && Character.isSpaceChar(c));
            quoted.append(hidden ? String.format(Locale.ROOT, "\\u%04x", (int) c) : String.valueOf(c));
        }
        return quoted.append(text.length() > LONGEST_QUOTE ? "...\"" : "\"").toString();
    }
}
