package io.jshmem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import io.jshmem.runtime.codec.FixedFormat;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded random types, which are compiled here, with random values and random damage to their bytes. */
@Tag("slow")
class RandomCodecTest {
    private static final int RECORDS = 60;
    private static final int SEALED = 10;
    private static final List<String> PRIMITIVES =
            List.of("boolean", "byte", "short", "char", "int", "long", "float", "double");
    private static final List<String> LEAVES =
            List.of("Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double", "String", "E0");
    private static final List<Class<?>> TYPES = new ArrayList<>();

    private final Random random = new Random(12);

    @BeforeAll
    static void compileRandomTypes(@TempDir Path folder) throws IOException, ClassNotFoundException {
        Random random = new Random(7);
        StringBuilder source = new StringBuilder("import java.util.*;\npublic class Types {\n");
        for (int i = 0; i < SEALED; i++) {
            String constants =
                    IntStream.range(0, 1 + 40 * i).mapToObj(c -> "C" + c).collect(Collectors.joining(","));
            source.append("public sealed interface S" + i + (i % 3 == 2 ? " extends S" + (i - 1) : "") + " {}\n");
            source.append("public enum E" + i + " implements S" + i + " {" + constants + "}\n");
        }
        for (int i = 0; i < RECORDS; i++) {
            String components = IntStream.range(0, random.nextInt(6))
                    .mapToObj(
                            c -> (random.nextBoolean() ? pick(random, PRIMITIVES) : reference(random, true)) + " c" + c)
                    .collect(Collectors.joining(","));
            source.append("public record R" + i + "(" + components + ") implements S" + i % SEALED + " {}\n");
        }
        Path file = Files.writeString(folder.resolve("Types.java"), source + "}");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file.toString()))
                .isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            TYPES.addAll(List.of(loader.loadClass("Types").getDeclaredClasses()));
        }
        TYPES.sort((a, b) -> a.getName().compareTo(b.getName()));
        TYPES.addAll(List.of(String.class, String[][].class, double[].class, boolean[].class, Character.class));
    }

    private static String reference(Random random, boolean mayBeGeneric) {
        return switch (random.nextInt(mayBeGeneric ? 10 : 7)) {
            case 0, 1 -> pick(random, LEAVES);
            case 2 -> "R" + random.nextInt(RECORDS);
            case 3 -> "S" + random.nextInt(SEALED);
            case 4 -> "E" + random.nextInt(SEALED);
            case 5 -> pick(random, PRIMITIVES) + "[]";
            case 6 -> reference(random, false) + "[]";
            case 7 -> "List<" + reference(random, true) + ">";
            case 8 -> "Set<" + reference(random, true) + ">";
            default -> "Map<" + reference(random, true) + "," + reference(random, true) + ">";
        };
    }

    @Test
    void valuesComeBackEqualFromAnyPlaceInABuffer() throws ReflectiveOperationException {
        for (int i = 0; i < 5000; i++) {
            Class<?> type = TYPES.get(i % TYPES.size());
            Codec<Object> codec = codecOf(type);
            Object value = valueOf(type, 0);
            byte[] bytes = codec.encode(value);
            assertThat(plain(codec.decode(bytes))).isEqualTo(plain(value));
            if (codec.format() instanceof FixedFormat<?> fixed) {
                assertThat(bytes).hasSize(fixed.fixedBytes());
            }

            byte[] buffer = new byte[3 + bytes.length];
            assertThat(codec.encode(value, buffer, 3)).isEqualTo(buffer.length);
            assertThat(codec.encode(codec.decode(buffer, 3, bytes.length))).isEqualTo(bytes);
            if (bytes.length > 0) {
                assertThat(codec.encode(value, buffer, 4)).isEqualTo(-1);
            }
        }
    }

    @Test
    void cutOrLengthenedBytesAreRefused() throws ReflectiveOperationException {
        for (int i = 0; i < 3000; i++) {
            Class<?> type = TYPES.get(i % TYPES.size());
            byte[] bytes = codecOf(type).encode(valueOf(type, 0));
            int length = random.nextInt(bytes.length + 1);
            byte[] wrong = Arrays.copyOf(bytes, length == bytes.length ? length + 1 : length);
            assertThatIllegalArgumentException().isThrownBy(() -> codecOf(type).decode(wrong));
        }
    }

    @Test
    void corruptBytesAreRefusedOrAreAnotherValuesAndTakeLittleMemory() throws ReflectiveOperationException {
        int refused = 0;
        for (int i = 0; i < 30_000; i++) {
            Class<?> type = TYPES.get(i % TYPES.size());
            Codec<Object> codec = codecOf(type);
            byte[] bytes = codec.encode(valueOf(type, 0));
            for (int hits = 1 + random.nextInt(3); hits > 0 && bytes.length > 0; hits--) {
                int at = random.nextInt(bytes.length);
                Arrays.fill(bytes, at, Math.min(bytes.length, at + 1 + random.nextInt(4)), (byte) random.nextInt());
            }
            long before = allocated();
            try {
                assertThat(codec.encode(codec.decode(bytes))).isEqualTo(bytes);
            } catch (IllegalArgumentException e) {
                assertThat(e).hasMessageStartingWith("cannot decode");
                refused++;
            }
            assertThat(allocated() - before).isLessThan(8 << 20);
        }
        assertThat(refused).isGreaterThan(5000);
    }

    @Test
    void nestedListsCannotEachClaimAllTheBytes() {
        record Nest(List<Nest> inner) {}
        byte[] bytes = new byte[1 << 20];
        for (int at = 0; at < 4000; at += 5) {
            // A list, a count of 2^19, and its first element.
            System.arraycopy(new byte[] {1, (byte) 0x80, (byte) 0x80, 0x20, 1}, 0, bytes, at, 5);
        }
        Codec<Nest> codec = Codec.of(Nest.class);
        long before = allocated();
        assertThatIllegalArgumentException().isThrownBy(() -> codec.decode(bytes));
        assertThat(allocated() - before).isLessThan(20 << 20);
    }

    private static long allocated() {
        return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }

    @SuppressWarnings("unchecked")
    private static Codec<Object> codecOf(Class<?> type) {
        return (Codec<Object>) Codec.of(type);
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Object partOf(Type type, int depth) throws ReflectiveOperationException {
        boolean primitive = type instanceof Class<?> plain && plain.isPrimitive();
        return !primitive && random.nextInt(8) <= depth ? null : valueOf(type, depth + 1);
    }

    private Object valueOf(Type generic, int depth) throws ReflectiveOperationException {
        if (generic instanceof ParameterizedType collection) {
            Type[] arguments = collection.getActualTypeArguments();
            List<Object> list = new ArrayList<>();
            Map<Object, Object> map = new LinkedHashMap<>();
            for (int n = random.nextInt(4); n > 0; n--) {
                list.add(partOf(arguments[0], depth));
                map.put(list.getLast(), arguments.length > 1 ? partOf(arguments[1], depth) : null);
            }
            return arguments.length > 1
                    ? map
                    : collection.getRawType().equals(List.class) ? list : new LinkedHashSet<>(list);
        }
        Class<?> type = (Class<?>) generic;
        if (type.isArray()) {
            Object array = Array.newInstance(
                    type.componentType(), random.nextInt(type.componentType().isPrimitive() ? 200 : 4));
            for (int i = 0; i < Array.getLength(array); i++) {
                Array.set(array, i, partOf(type.componentType(), depth));
            }
            return array;
        } else if (type.isEnum()) {
            return pick(random, List.of(type.getEnumConstants()));
        } else if (type.isInterface()) {
            return valueOf(pick(random, List.of(type.getPermittedSubclasses())), depth);
        } else if (type.isRecord()) {
            List<Object> components = new ArrayList<>();
            for (RecordComponent component : type.getRecordComponents()) {
                components.add(partOf(component.getGenericType(), depth));
            }
            return type.getConstructors()[0].newInstance(components.toArray());
        }
        return leafOf(type.getSimpleName());
    }

    private Object leafOf(String type) {
        return switch (type) {
            case "boolean", "Boolean" -> random.nextBoolean();
            case "byte", "Byte" -> (byte) random.nextInt();
            case "short", "Short" -> (short) random.nextInt();
            case "char", "Character" -> (char) random.nextInt();
            case "int", "Integer" -> random.nextInt();
            case "long", "Long" -> random.nextLong();
            case "float", "Float" -> Float.intBitsToFloat(random.nextInt());
            case "double", "Double" -> Double.longBitsToDouble(random.nextLong());
            default ->
                random.ints(random.nextInt(100), 0, random.nextBoolean() ? 0x100 : 0x10000)
                        .mapToObj(c -> String.valueOf((char) c))
                        .collect(Collectors.joining());
        };
    }

    /** As nested lists, whose {@code equals} looks into arrays and at the order of sets and maps. */
    private static Object plain(Object value) throws ReflectiveOperationException {
        List<Object> parts = new ArrayList<>();
        if (value instanceof Record) {
            parts.add(value.getClass());
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                parts.add(plain(component.getAccessor().invoke(value)));
            }
        } else if (value instanceof Map<?, ?> map) {
            parts.addAll(List.of(plain(map.keySet()), plain(map.values())));
        } else if (value instanceof Collection<?> elements) {
            for (Object element : elements) {
                parts.add(plain(element));
            }
        } else if (value != null && value.getClass().isArray()) {
            parts.add(value.getClass());
            for (int i = 0; i < Array.getLength(value); i++) {
                parts.add(plain(Array.get(value, i)));
            }
        } else {
            return value;
        }
        return parts;
    }
}
