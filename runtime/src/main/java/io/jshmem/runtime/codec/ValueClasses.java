package io.jshmem.runtime.codec;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;

/**
 * The boxes, and the JDK's ids, numbers and times. Each is encoded like a record of what its getters give, and rebuilt by
 * its factory. Values that are equal have equal parts, and so equal bytes.
 */
final class ValueClasses {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.publicLookup();

    private ValueClasses() {}

    static boolean includes(Class<?> type) {
        return !methodsOf(type).isEmpty();
    }

    static List<MethodHandle> getters(Class<?> type) throws ReflectiveOperationException {
        List<String> names = methodsOf(type);
        List<MethodHandle> getters = new ArrayList<>();
        for (String name : names.subList(1, names.size())) {
            getters.add(LOOKUP.unreflect(type.getMethod(name)));
        }
        return getters;
    }

    static MethodHandle factory(Class<?> type, List<MethodHandle> getters) throws ReflectiveOperationException {
        MethodType ofParts = MethodType.methodType(type);
        for (MethodHandle getter : getters) {
            ofParts = ofParts.appendParameterTypes(getter.type().returnType());
        }
        String name = methodsOf(type).getFirst();
        if (name.equals("new")) {
            return LOOKUP.findConstructor(type, ofParts.changeReturnType(void.class));
        }
        // Nanoseconds come out as an int, and go in as a long.
        MethodType declared =
                methodsOf(type).contains("getNano") ? ofParts.changeParameterType(1, long.class) : ofParts;
        return LOOKUP.findStatic(type, name, declared).asType(ofParts);
    }

    /** The factory, and then the getters of its arguments. Going by names loads no class that a job does not use. */
    private static List<String> methodsOf(Class<?> type) {
        Class<?> unboxed = MethodType.methodType(type).unwrap().returnType();
        if (unboxed.isPrimitive() && unboxed != void.class) {
            return List.of("valueOf", unboxed + "Value");
        }
        return switch (type.getName()) {
            case "java.util.UUID" -> List.of("new", "getMostSignificantBits", "getLeastSignificantBits");
            case "java.math.BigInteger" -> List.of("new", "toByteArray");
            case "java.math.BigDecimal" -> List.of("new", "unscaledValue", "scale");
            case "java.time.Instant" -> List.of("ofEpochSecond", "getEpochSecond", "getNano");
            case "java.time.Duration" -> List.of("ofSeconds", "getSeconds", "getNano");
            case "java.time.LocalDate" -> List.of("ofEpochDay", "toEpochDay");
            case "java.time.LocalTime" -> List.of("ofNanoOfDay", "toNanoOfDay");
            case "java.time.LocalDateTime" -> List.of("of", "toLocalDate", "toLocalTime");
            case "java.time.OffsetDateTime" -> List.of("of", "toLocalDateTime", "getOffset");
            case "java.time.ZoneOffset" -> List.of("ofTotalSeconds", "getTotalSeconds");
            default -> List.of();
        };
    }
}
