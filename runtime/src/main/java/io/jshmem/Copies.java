package io.jshmem;

import io.jshmem.runtime.codec.Format;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies of a class, each with one format as a constant. The JIT profiles a call once for the whole JVM, so in shared code
 * it would meet many formats, inline none, and allocate every message. The copies are kept with a class of the program's:
 * a new mailbox finds its code compiled, and that ends with the program's class loader.
 */
final class Copies extends ClassValue<Map<Format<?>, Constructor<?>>> {
    private final Class<?> original;

    /** The class has one constructor, and reads its format by {@link #formatOf}. */
    Copies(Class<?> original) {
        this.original = original;
    }

    /** Null in the original. */
    static @Nullable Format<?> formatOf(MethodHandles.Lookup copy) {
        try {
            return MethodHandles.classData(copy, "_", Format.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("a class cannot read its own data", e);
        }
    }

    Object newInstance(Class<?> programs, Format<?> format, Object... arguments) {
        try {
            return get(programs).computeIfAbsent(format, this::copy).newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot construct a copy of " + original, e);
        }
    }

    @Override
    protected Map<Format<?>, Constructor<?>> computeValue(Class<?> programs) {
        return Collections.synchronizedMap(new IdentityHashMap<>());
    }

    private Constructor<?> copy(Format<?> format) {
        try (InputStream file =
                Objects.requireNonNull(original.getResourceAsStream(original.getSimpleName() + ".class"))) {
            return MethodHandles.lookup()
                    .defineHiddenClassWithClassData(file.readAllBytes(), format, true)
                    .lookupClass()
                    .getDeclaredConstructors()[0];
        } catch (IOException | IllegalAccessException e) {
            throw new LinkageError("cannot copy " + original, e);
        }
    }
}
