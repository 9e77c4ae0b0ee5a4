package io.jshmem.mca;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites Open MPI's {@code key = value} lines as HOCON, and keeps every line's number.
 *
 * <p>HOCON forbids {@code ^} and ends a value at a comma, so bare values are quoted. It also lets {@code spml = sm} and
 * {@code spml.ucx.priority = 5} overwrite each other without a word, so a framework's name becomes its {@code select}.
 */
final class OpenMpiLines {
    private static final String KEY = "(?:[\\w.-]++|\"[\\w.-]*+\")++";
    private static final String COMMENT = "(?:#|//)[^\\n]*+";
    private static final String STRING = "\"\"\"(?s:.*?)\"{3,}+|\"[^\"\\\\\\n]*+(?:\\\\.[^\"\\\\\\n]*+)*+\"";

    /** A key that is given a value, or else a stretch in which none can start. */
    private static final Pattern TOKEN = Pattern.compile("(?<key>" + KEY + ")\\h*+[=:](?!\\s*+\\{)\\h*+|" + COMMENT + "|"
            + STRING + "|\\$\\{[^}\\n]*+|" + KEY);

    /** Ends a bare value: the line's end, a comment, a closing brace, or a comma before the next field. */
    private static final Pattern VALUE_END =
            Pattern.compile("[\\n#}]|(?<=\\h)//|,\\h*+(?:[\\n#}]|//|\\z|" + KEY + "\\h*+[={]|" + KEY + "\\h*+:[\\s\"])|\\z");

    private OpenMpiLines() {}

    static String toHocon(String text) {
        StringBuilder hocon = new StringBuilder();
        Matcher token = TOKEN.matcher(text);
        Matcher valueEnd = VALUE_END.matcher(text).useTransparentBounds(true);
        int copied = 0;
        int at = 0;
        while (token.find(at)) {
            at = token.end();
            String key = token.group("key");
            if (key == null) {
                continue;
            }
            hocon.append(text, copied, token.end("key")).append(namesFramework(key) ? ".select" : "");
            hocon.append(" = ");
            copied = at;
            if (!text.startsWith("\"", at)
                    && !text.startsWith("[", at)
                    && valueEnd.region(at, text.length()).find()) {
                String value = text.substring(at, valueEnd.start()).strip();
                if (!value.contains("\"") && !value.contains("${") && !value.contains("{") && !value.equals("null")) {
                    hocon.append(quoted(value));
                    at = valueEnd.start();
                    copied = at;
                }
            }
        }
        return hocon.append(text, copied, text.length()).toString();
    }

    private static boolean namesFramework(String key) {
        String name = key.replace("\"", "");
        return Framework.named(name.startsWith(Hocon.PREFIX) ? name.substring(Hocon.PREFIX.length()) : name) != null;
    }

    private static String quoted(String value) {
        boolean singleQuoted = value.length() > 1 && value.startsWith("'") && value.endsWith("'");
        return "\"\"\"" + (singleQuoted ? value.substring(1, value.length() - 1) : value) + "\"\"\"";
    }
}
