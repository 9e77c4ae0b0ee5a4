package io.jshmem.it.matrix;

import io.jshmem.Shmem;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;

/** A test that every PE of a job runs. */
record Case(Method method) {
    static Stream<Case> in(Class<?> holder) {
        return Arrays.stream(holder.getDeclaredMethods())
                .filter(Case::isCase)
                .sorted(Comparator.comparing(Method::getName))
                .map(Case::new);
    }

    static Case withId(String id) throws ReflectiveOperationException {
        String[] parts = id.split("#", 2);
        return new Case(Class.forName(parts[0]).getDeclaredMethod(parts[1], Shmem.class));
    }

    String id() {
        return method.getDeclaringClass().getName() + "#" + method.getName();
    }

    String name() {
        return method.getDeclaringClass().getSimpleName() + "." + method.getName();
    }

    boolean suits(int pes) {
        MinPes least = method.getAnnotation(MinPes.class);
        return least == null || pes >= least.value();
    }

    void run(Shmem shmem) throws Throwable {
        try {
            method.setAccessible(true);
            method.invoke(null, shmem);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static boolean isCase(Method method) {
        return Modifier.isStatic(method.getModifiers())
                && !Modifier.isPrivate(method.getModifiers())
                && Arrays.equals(method.getParameterTypes(), new Class<?>[] {Shmem.class});
    }
}
