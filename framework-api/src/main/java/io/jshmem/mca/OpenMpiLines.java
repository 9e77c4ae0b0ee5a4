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
    private static final String GAP = "(?:\\s++|" + COMMENT + ")*+";
    private static final String STRING = "\"\"\"(?s:.*?)\"{3,}+|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"?";
    private static final String SUBSTITUTION = "\\$\\{[^}\\n]*+";
    private static final String NEXT_FIELD = KEY + "\\h*+(?:[={]|\\+=|:[\\s\"])";

    /** A key that is given something other than a section, or else a stretch in which no key can start. */
    private static final Pattern TOKEN = Pattern.compile(String.join(
            "|", "(?<key>" + KEY + ")\\h*+[=:](?!" + GAP + "\\{)\\h*+", COMMENT, STRING, SUBSTITUTION, KEY));

    /** Ends a bare value. The group marks a value that uses HOCON's own syntax, and so stays as it is. */
    private static final Pattern VALUE_END =
            Pattern.compile("[\\n#}]|\\z|(?<=\\h)//|,\\h*+(?:[\\n#}]|//|\\z|" + NEXT_FIELD + ")|(?<hocon>[\"{]|^\\[)");

    /** HOCON lets a value start on the next line, so a value is empty only if none follows. */
    private static final Pattern NO_VALUE = Pattern.compile(GAP + "(?:\\z|[,}]|include\\h|" + NEXT_FIELD + ")");

    private OpenMpiLines() {}

    static String toHocon(String text) {
        StringBuilder hocon = new StringBuilder();
        Matcher token = TOKEN.matcher(text);
        Matcher valueEnd = VALUE_END.matcher(text).useTransparentBounds(true);
        Matcher noValue = NO_VALUE.matcher(text);
        int copied = 0;
        int at = 0;
        while (token.find(at)) {
            at = token.end();
            String key = token.group("key");
            if (key == null) {
                continue;
            }
            hocon.append(text, copied, token.end("key")).append(namesFramework(key) ? ".select = " : " = ");
            if (valueEnd.region(at, text.length()).find() && valueEnd.group("hocon") == null) {
                String value = text.substring(at, valueEnd.start()).strip();
                if (value.isEmpty() ? noValue.region(at, text.length()).lookingAt() : !value.equals("null")) {
                    hocon.append(quoted(value));
                    at = valueEnd.start();
                }
            }
            copied = at;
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
