package io.jshmem.launcher;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A JVM says nothing of a command that matches no method, so a renaming would only show as a slower job. */
class JitDefaultsTest {
    static Stream<String> methods() {
        return Stream.of(JitDefaults.COMPILED_ONCE, JitDefaults.NEVER_OPTIMISED, JitDefaults.OPTIMISED_IN_CALLERS)
                .flatMap(List::stream);
    }

    @ParameterizedTest
    @MethodSource("methods")
    void eachCommandNamesAMethod(String pattern) throws ClassNotFoundException {
        String[] parts = pattern.split("::", 2);
        Class<?> owner =
                Class.forName("io.jshmem." + parts[0], false, getClass().getClassLoader());
        assertTrue(Arrays.stream(owner.getDeclaredMethods()).anyMatch(method -> matches(method, parts[1])), pattern);
    }

    private static boolean matches(Method method, String pattern) {
        String descriptor = MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                .toMethodDescriptorString();
        return pattern.endsWith("*")
                ? method.getName().startsWith(pattern.substring(0, pattern.length() - 1))
                : pattern.equals(method.getName()) || pattern.equals(method.getName() + descriptor);
    }
}
