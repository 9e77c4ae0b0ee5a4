package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM says nothing of a command that matches no method, or of a method that shrinks. Either would only slow a job. */
class JitDefaultsTest {
    /** HotSpot's {@code FreqInlineSize}. */
    private static final int LONGEST_INLINED = 325;

    /** The bytes of code of each name's longest method, by that name with and without its descriptor. */
    private static final Map<String, Integer> METHODS = new HashMap<>();

    @BeforeAll
    static void readTheRuntime() throws Exception {
        for (String name : List.of("io.jshmem.Shmem", "io.jshmem.os.Futex")) {
            Path place = Path.of(Class.forName(name)
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            try (FileSystem jar = Files.isDirectory(place) ? null : FileSystems.newFileSystem(place);
                    Stream<Path> files = Files.walk(jar == null ? place : jar.getPath("/"))) {
                for (Path file :
                        files.filter(f -> f.toString().endsWith(".class")).toList()) {
                    read(file);
                }
            }
        }
    }

    private static void read(Path file) throws IOException {
        ClassModel type = ClassFile.of().parse(file);
        for (MethodModel method : type.methods()) {
            String name = type.thisClass().asInternalName().replace('/', '.') + "::" + method.methodName();
            int bytes = method.code()
                    .map(code -> ((CodeAttribute) code).codeLength())
                    .orElse(0);
            METHODS.merge(name, bytes, Math::max);
            METHODS.put(name + method.methodType(), bytes);
        }
    }

    @Test
    void eachCommandNamesAMethod() {
        List<String> patterns = JitDefaults.options().stream()
                .filter(option -> option.contains(",io.jshmem."))
                .map(option -> option.split(",", -1)[1])
                .toList();
        assertThat(patterns)
                .isNotEmpty()
                .allSatisfy(pattern -> assertThat(METHODS.keySet())
                        .withFailMessage("%s matches no method", pattern)
                        .anyMatch(Pattern.compile(Pattern.quote(pattern).replace("*", "\\E.*\\Q"))
                                .asMatchPredicate()));
    }

    /** These keep a job's first second short under plain {@code java}, which gets no command of ours. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "link.ArrayBuffer::copy",
                "link.RingWriter::offer",
                "collective.Reductions::allReduce",
                "progress.ProgressLoop::keepWaiting"
            })
    void theJunctionsAreTooLongToInline(String method) {
        assertThat(METHODS.get("io.jshmem.runtime." + method)).isGreaterThan(LONGEST_INLINED);
    }
}
