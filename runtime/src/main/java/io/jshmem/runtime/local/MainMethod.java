package io.jshmem.runtime.local;

import io.jshmem.spi.SetupException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Calls {@code main} as the {@code java} command does: static or not, with arguments or without (JLS 12.1.4). */
final class MainMethod {
    private MainMethod() {}

    /** Throws what the program throws. */
    static void call(String className, String[] args) throws Throwable {
        Class<?> type = load(className);
        Method main = find(type, String[].class)
                .or(() -> find(type))
                .orElseThrow(() -> new SetupException(
                        "class " + className + " has no method void main() or void main(String[] args)"));
        main.setAccessible(true);
        Class.forName(className, true, type.getClassLoader());
        try {
            Object receiver = Modifier.isStatic(main.getModifiers()) ? null : instantiate(type);
            main.invoke(receiver, main.getParameterCount() == 0 ? new Object[0] : new Object[] {args});
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNullElse(e.getCause(), e);
        }
    }

    private static Class<?> load(String className) {
        try {
            return Class.forName(className, false, ClassLoader.getSystemClassLoader());
        } catch (ClassNotFoundException e) {
            throw new SetupException(
                    "cannot find the class " + className + ". Give its full name, and its folder or jar with -cp.", e);
        }
    }

    private static Optional<Method> find(Class<?> type, Class<?>... parameters) {
        List<Method> candidates = new ArrayList<>();
        for (Class<?> owner = type; owner != null && owner != Object.class; owner = owner.getSuperclass()) {
            candidates.addAll(List.of(owner.getDeclaredMethods()));
        }
        // Adds the default methods of interfaces.
        candidates.addAll(List.of(type.getMethods()));
        for (Method method : candidates) {
            if (method.getName().equals("main")
                    && List.of(method.getParameterTypes()).equals(List.of(parameters))
                    && method.getReturnType() == void.class
                    && !Modifier.isPrivate(method.getModifiers())) {
                return Optional.of(method);
            }
        }
        return Optional.empty();
    }

    private static Object instantiate(Class<?> type) throws ReflectiveOperationException {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (NoSuchMethodException | InstantiationException e) {
            throw new SetupException(
                    "class " + type.getName() + " needs a static main method, or a constructor without parameters", e);
        }
    }
}
