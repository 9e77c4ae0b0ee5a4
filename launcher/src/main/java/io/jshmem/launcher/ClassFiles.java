package io.jshmem.launcher;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/** The compiler's output, held in memory, since the compiler would report a full disk as an error in the source. */
final class ClassFiles {
    private final Map<String, ByteArrayOutputStream> byName = new LinkedHashMap<>();

    JavaFileObject add(String className) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        byName.put(className, bytes);
        return new SimpleJavaFileObject(URI.create("memory:///" + byName.size()), JavaFileObject.Kind.CLASS) {
            @Override
            public OutputStream openOutputStream() {
                return bytes;
            }
        };
    }

    void writeTo(Path folder) throws IOException {
        for (Map.Entry<String, ByteArrayOutputStream> entry : byName.entrySet()) {
            Path file = folder.resolve(entry.getKey().replace('.', '/') + ".class");
            Files.createDirectories(file.resolveSibling(""));
            Files.write(file, entry.getValue().toByteArray());
        }
    }
}
