package io.jshmem;

import io.jshmem.runtime.codec.FixedFormat;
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
 *
 * <p>A copy calls its layout directly. A shared method in between is hot already, so it would be compiled with a new
 * layout before that has a profile. The layout would then never get one, and the JIT would leave calls in every loop over it.
 */
final class Copies extends ClassValue<Map<FixedFormat<?>, Constructor<?>>> {
    private final Class<?> original;

    /** The class has one constructor, and reads its format by {@link #formatOf}. */
    Copies(Class<?> original) {
        this.original = original;
    }

    /** Null in the original. */
    static @Nullable FixedFormat<?> formatOf(MethodHandles.Lookup copy) {
        try {
            return MethodHandles.classData(copy, "_", FixedFormat.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("a class cannot read its own data", e);
        }
    }

    Object newInstance(Class<?> programs, FixedFormat<?> format, Object... arguments) {
        try {
            return get(programs).computeIfAbsent(format, this::copy).newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot construct a copy of " + original, e);
        }
    }

    @Override
    protected Map<FixedFormat<?>, Constructor<?>> computeValue(Class<?> programs) {
        return Collections.synchronizedMap(new IdentityHashMap<>());
    }

    private Constructor<?> copy(FixedFormat<?> format) {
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
