package io.jshmem.check;

import java.util.Locale;

/** One line about a node. */
record Fact(String topic, String text) {
    /** What nodes must share to share a line. Each has addresses of its own. */
    String likeness() {
        return text.replaceAll("[0-9a-f.:]+/\\d+", "");
    }

    String line(String suffix) {
        return String.format(Locale.ROOT, "  %-14s %s%s", topic, text.replaceAll("\\p{Cc}+", " "), suffix);
    }
}
