package io.jshmem.mca;

import io.jshmem.shaded.guice.Binder;
import io.jshmem.shaded.guice.Scopes;
import io.jshmem.shaded.guice.binder.ScopedBindingBuilder;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Honours Guice's own {@code @Inject} on constructors, and its {@code @Singleton}. Our copy of Guice has other names for
 * them, and by itself knows only those of {@code jakarta.inject}.
 */
final class PublicGuiceAnnotations {
    private static final String INJECT = "com.google.inject.Inject";
    private static final String SINGLETON = "com.google.inject.Singleton";

    private final Set<Class<?>> seen;

    PublicGuiceAnnotations(Collection<Class<?>> services) {
        seen = new HashSet<>(services);
    }

    /** The constructors that need {@link #bind} before {@code type} is built. Each is returned once only. */
    List<Constructor<?>> unbound(Class<?> type) {
        List<Constructor<?>> found = new ArrayList<>();
        if (seen.add(type)) {
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                boolean marked = has(constructor, INJECT);
                boolean injected = marked || has(constructor, "jakarta.inject.Inject");
                if (marked || (has(type, SINGLETON) && (injected || type.getDeclaredConstructors().length == 1))) {
                    found.add(constructor);
                }
                if (injected) {
                    for (Class<?> parameter : constructor.getParameterTypes()) {
                        found.addAll(unbound(parameter));
                    }
                }
            }
        }
        return found;
    }

    static <T> void bind(Binder binder, Constructor<T> constructor) {
        ScopedBindingBuilder binding =
                binder.bind(constructor.getDeclaringClass()).toConstructor(constructor);
        if (has(constructor.getDeclaringClass(), SINGLETON)) {
            binding.in(Scopes.SINGLETON);
        }
    }

    private static boolean has(AnnotatedElement element, String annotationName) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            if (annotation.annotationType().getName().equals(annotationName)) {
                return true;
            }
        }
        return false;
    }
}
