package io.jshmem;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.message.Delivery;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes and keeps the copies of {@link ReceiverLoop}. A new mailbox with a known receiver finds its loop compiled. */
final class ReceiverLoops {
    /** By a class of the program's, so that they end with its class loader. */
    private static final ClassValue<Map<Format<?>, MethodHandle>> CONSTRUCTORS = new ClassValue<>() {
        @Override
        protected Map<Format<?>, MethodHandle> computeValue(Class<?> programs) {
            return Collections.synchronizedMap(new IdentityHashMap<>());
        }
    };

    private ReceiverLoops() {}

    @SuppressWarnings("unchecked") // The copy implements what the original does.
    static <T> Delivery<T> of(Format<T> format, Mailbox.Receiver<? super T> receiver, Class<?> programs) {
        if (format.fixedBytes() <= 0) {
            return new ReceiverLoop<>(receiver, format);
        }
        MethodHandle constructor = CONSTRUCTORS.get(programs).computeIfAbsent(format, ReceiverLoops::copy);
        try {
            return (Delivery<T>) constructor.invoke(receiver, format);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new LinkageError("a constructor threw a checked exception", e);
        }
    }

    static @Nullable Format<?> formatOf(MethodHandles.Lookup copy) {
        try {
            return MethodHandles.classData(copy, "_", Format.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("a class cannot read its own data", e);
        }
    }

    private static MethodHandle copy(Format<?> format) {
        Class<?> original = ReceiverLoop.class;
        try (InputStream file =
                Objects.requireNonNull(original.getResourceAsStream(original.getSimpleName() + ".class"))) {
            MethodHandles.Lookup copy =
                    MethodHandles.lookup().defineHiddenClassWithClassData(file.readAllBytes(), format, true);
            return copy.findConstructor(
                    copy.lookupClass(), MethodType.methodType(void.class, Mailbox.Receiver.class, Format.class));
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("cannot copy " + original, e);
        }
    }
}
