package io.jshmem.runtime.codec;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;

/** A type with no variable or wildcard left in it. An array has the type arguments of its elements. */
record ResolvedType(Class<?> raw, List<ResolvedType> arguments) {
    /** The type of one of this record's components. */
    ResolvedType resolve(Type type) {
        return switch (type) {
            case ParameterizedType generic -> {
                List<ResolvedType> resolved = new ArrayList<>();
                for (Type argument : generic.getActualTypeArguments()) {
                    resolved.add(resolve(argument));
                }
                yield new ResolvedType((Class<?>) generic.getRawType(), resolved);
            }
            case GenericArrayType array -> {
                ResolvedType element = resolve(array.getGenericComponentType());
                yield new ResolvedType(element.raw.arrayType(), element.arguments);
            }
            case WildcardType wildcard -> resolve(wildcard.getUpperBounds()[0]);
            case TypeVariable<?> variable ->
                arguments.get(List.of(raw.getTypeParameters()).indexOf(variable));
            default -> new ResolvedType((Class<?>) type, List.of());
        };
    }

    /** How many classes it names. */
    int size() {
        int size = 1;
        for (ResolvedType argument : arguments) {
            size += argument.size();
        }
        return size;
    }

    // A record's own equals and hashCode are linked at their first call, which would slow every job's start.

    @Override
    public boolean equals(Object other) {
        return other instanceof ResolvedType that && raw == that.raw && arguments.equals(that.arguments);
    }

    @Override
    public int hashCode() {
        return 31 * raw.hashCode() + arguments.hashCode();
    }
}
