package io.jshmem.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Holds hand-written constants and layouts against the C headers. */
public final class CProbe {
    private CProbe() {}

    /** The C expressions for the offset and size of each named field of {@code type}, with the layout's values. */
    public static Map<String, Number> fieldsOf(String type, StructLayout struct) {
        Map<String, Number> expected = new TreeMap<>();
        for (MemoryLayout member : struct.memberLayouts()) {
            member.name().ifPresent(name -> {
                long offset = struct.byteOffset(MemoryLayout.PathElement.groupElement(name));
                expected.put("offsetof(" + type + ", " + name + ")", offset);
                expected.put("sizeof(((" + type + " *) 0)->" + name + ")", member.byteSize());
            });
        }
        return expected;
    }

    /** Compiles a program that prints each C expression in {@code expected}, and compares. */
    public static void assertMatches(
            Path scratch, List<String> headers, Map<String, ? extends Number> expected, String... compilerFlags)
            throws IOException {
        Needs.program("gcc", "gcc");
        Map<String, Long> ours = new TreeMap<>();
        expected.forEach((expression, value) -> ours.put(expression, value.longValue()));
        StringBuilder source = new StringBuilder("#define _GNU_SOURCE\n#include <stddef.h>\n#include <stdio.h>\n");
        headers.forEach(header -> source.append("#include <" + header + ">\n"));
        source.append("int main(void) {\n");
        ours.keySet().forEach(expression -> source.append("printf(\"%lld\\n\", (long long) (" + expression + "));\n"));
        Path file = Files.writeString(scratch.resolve("probe.c"), source.append("}\n"));
        Path program = scratch.resolve("probe");
        Command.of("gcc", file, "-o", program, List.of(compilerFlags)).run().succeeded();

        var printed = Command.of(program).run().succeeded().out().lines().iterator();
        ours.forEach((expression, value) -> assertEquals(Long.parseLong(printed.next()), value, expression));
    }
}
