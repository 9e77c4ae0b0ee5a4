package io.jshmem.it.matrix;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Calls a public method by name, so that one case serves six typed classes. */
final class Calls {
    private static final Map<List<Object>, Method> FOUND = new ConcurrentHashMap<>();

    private Calls() {}

    static Object call(Object target, String name, Object... arguments) {
        Class<?>[] types = new Class<?>[arguments.length];
        Arrays.setAll(types, i -> arguments[i].getClass());
        Method method = FOUND.computeIfAbsent(
                List.of(target.getClass(), name, List.of(types)), _ -> find(target.getClass(), name, types));
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private static Method find(Class<?> owner, String name, Class<?>[] types) {
        return Arrays.stream(owner.getMethods())
                .filter(method -> method.getName().equals(name) && accepts(method, types))
                .findFirst()
                .orElseThrow(() -> new AssertionError(owner + " has no " + name + Arrays.toString(types)));
    }

    private static boolean accepts(Method method, Class<?>[] types) {
        MethodType boxed =
                MethodType.methodType(void.class, method.getParameterTypes()).wrap();
        return boxed.parameterCount() == types.length
                && IntStream.range(0, types.length).allMatch(i -> accepts(boxed.parameterType(i), types[i]));
    }

    /** A parameter of type {@code Object} is the erasure of "a Java array of the element type". */
    private static boolean accepts(Class<?> parameter, Class<?> argument) {
        return parameter == Object.class
                ? argument.isArray()
                : parameter.isAssignableFrom(argument) || (parameter == Long.class && argument == Integer.class);
    }
}
