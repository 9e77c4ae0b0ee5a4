package io.jshmem.data.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jshmem.data.cells.Element;
import io.jshmem.data.text.InputFile;
import io.jshmem.data.text.ListedBytes;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The start of a file in NumPy's format: a magic word, a version, a length, and a Python dict of that length.
 *
 * @param descr NumPy's name for the element type, such as {@code <f8}
 * @param bytes the offset of the first element
 */
public record NpyHeader(String descr, boolean fortranOrder, List<Long> shape, int bytes) {
    /** Of those that jshmem writes. It has room for any grid's shape. */
    static final int WRITTEN_BYTES = 128;

    private static final String MAGIC = "\u0093NUMPY";
    private static final int MAX_DICT_BYTES = 1 << 20;
    private static final Pattern DESCR = entry("descr", "(?:['\"]([^'\"]{1,32})['\"]|(\\[))");
    private static final Pattern ORDER = entry("fortran_order", "(True|False)\\b");
    private static final Pattern SHAPE = entry("shape", "\\(([^()]{0,2000})\\)");

    /** In version 1.0, little-endian and in C's order. */
    public static byte[] encode(Element type, List<Long> shape) {
        String start = MAGIC + "\1\0" + (char) (WRITTEN_BYTES - 10) + "\0";
        String tuple = shape.stream()
                .map(String::valueOf)
                .collect(Collectors.joining(", ", "(", shape.size() == 1 ? ",)" : ")"));
        String text = start + "{'descr': '" + type.descr() + "', 'fortran_order': False, 'shape': " + tuple + ", }";
        return (text + " ".repeat(WRITTEN_BYTES - 1 - text.length()) + "\n").getBytes(ISO_8859_1);
    }

    /** As Java would declare such an array. */
    public static String describe(String type, List<Long> shape) {
        return shape.isEmpty()
                ? "one " + type
                : type + shape.stream().map(n -> "[" + n + "]").collect(Collectors.joining());
    }

    /** Also checks that the file is long enough for its elements. */
    public static NpyHeader read(InputFile file) throws IOException {
        try (ListedBytes in = new ListedBytes(file)) {
            ByteBuffer start = ByteBuffer.wrap(in.readNBytes(12)).order(ByteOrder.LITTLE_ENDIAN);
            String magic = ISO_8859_1.decode(start).toString();
            if (magic.startsWith("PK\3\4")) {
                throw malformed(file, "it is a zip archive, as numpy.savez writes. Unpack it, or use numpy.save");
            } else if (start.limit() < 12 || !magic.startsWith(MAGIC)) {
                throw malformed(file, "it does not start with NumPy's magic word and a header");
            }
            int version = start.get(6);
            if (version < 1 || version > 3 || start.get(7) != 0) {
                throw malformed(
                        file, "it has version " + version + "." + start.get(7) + ", and jshmem reads 1.0, 2.0 and 3.0");
            }
            int dictAt = version == 1 ? 10 : 12;
            long length = version == 1 ? start.getChar(8) : Integer.toUnsignedLong(start.getInt(8));
            if (length > Math.min(MAX_DICT_BYTES, file.size() - dictAt)) {
                throw malformed(
                        file, "its header claims " + length + " bytes, past the file's end or the limit of 1 MiB");
            }
            in.seek(dictAt);
            // Version 3 is UTF-8, which shows only in the names of a structured type's fields.
            NpyHeader header =
                    parse(file, new String(in.readNBytes((int) length), ISO_8859_1).strip(), dictAt + (int) length);
            header.requireElements(file);
            return header;
        }
    }

    /** Empty if no Java array holds the file's elements. */
    public Optional<Element> type() {
        return descr.matches("[<>].*") ? Element.ofDescr("<" + descr.substring(1)) : Optional.empty();
    }

    public boolean isBigEndian() {
        return descr.startsWith(">");
    }

    public String describe() {
        return describe(type().map(Element::toString).orElse("'" + descr + "'"), shape);
    }

    private static NpyHeader parse(InputFile file, String dict, int bytes) throws IOException {
        if (!dict.startsWith("{") || !dict.endsWith("}")) {
            throw malformed(file, "its header is no dict");
        }
        MatchResult descr = only(file, dict, DESCR, "descr");
        boolean fortran = only(file, dict, ORDER, "fortran_order").group(1).equals("True");
        String tuple = only(file, dict, SHAPE, "shape").group(1).strip();
        List<Long> shape = new ArrayList<>();
        for (String size :
                tuple.isEmpty() ? new String[0] : tuple.replaceFirst(",$", "").split(",", -1)) {
            // Python 2 wrote an L after a long.
            if (!size.strip().matches("\\d{1,18}L?")) {
                throw malformed(file, "its shape (" + tuple + ") is no tuple of sizes");
            }
            shape.add(Long.parseLong(size.strip().replace("L", "")));
        }
        return new NpyHeader(descr.group(1) == null ? "structured" : descr.group(1), fortran, shape, bytes);
    }

    private void requireElements(InputFile file) throws IOException {
        if (descr.matches("[<>|][bcfiu]\\d{1,2}")) {
            BigInteger needed = shape.stream()
                    .map(BigInteger::valueOf)
                    .reduce(new BigInteger(descr.substring(2)), BigInteger::multiply)
                    .add(BigInteger.valueOf(bytes));
            if (needed.compareTo(BigInteger.valueOf(file.size())) > 0) {
                throw malformed(file, "it has " + file.size() + " bytes, and " + describe() + " needs " + needed);
            }
        }
    }

    private static Pattern entry(String key, String value) {
        return Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+" + value);
    }

    private static MatchResult only(InputFile file, String dict, Pattern entry, String key) throws IOException {
        List<MatchResult> found = entry.matcher(dict).results().limit(2).toList();
        if (found.size() != 1) {
            throw malformed(file, "its header must give '" + key + "' once");
        }
        return found.getFirst();
    }

    private static IOException malformed(InputFile file, String finding) {
        return new IOException(file.path() + " is cut short or no .npy file: " + finding + ".");
    }
}
