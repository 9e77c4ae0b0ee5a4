package io.jshmem.mca;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jshmem.spi.ComponentException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Refuses classes with Guice's own annotations. Our copy of Guice has other names for them, and would ignore them. */
final class GuiceAnnotations {
    private static final List<String> NAMES = List.of("Inject", "Singleton");

    private GuiceAnnotations() {}

    /** Reads the class file, since reflection leaves out annotations whose library is not on the class path. */
    static void refuse(Class<?> type) {
        if (type.getName().startsWith("io.jshmem.")) {
            return;
        }
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            String classFile = in == null ? "" : new String(in.readAllBytes(), ISO_8859_1);
            for (String name : NAMES) {
                if (classFile.contains("Lcom/google/inject/" + name + ";")) {
                    throw new ComponentException("Cannot build " + type.getName() + ": jshmem does not read"
                            + " com.google.inject." + name + ". Import jakarta.inject." + name + " in its place.");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
