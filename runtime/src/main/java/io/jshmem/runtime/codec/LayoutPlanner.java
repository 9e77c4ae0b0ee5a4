package io.jshmem.runtime.codec;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Walks a type once, to build its layout and the description from which its fingerprint comes. */
final class LayoutPlanner {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private static final int MAX_TYPE_SIZE = 64;

    private record Planned(int number, Layout layout) {}

    private final Class<?> root;
    private final boolean oneNaN;
    private final Map<ResolvedType, Planned> records = new HashMap<>();
    private final Map<Class<?>, Layout> leaves = new HashMap<>();
    private final StringBuilder description = new StringBuilder();
    private boolean hasSetOrMap;

    private LayoutPlanner(Class<?> root, boolean oneNaN) {
        this.root = root;
        this.oneNaN = oneNaN;
    }

    static <T> Format<T> formatOf(Class<T> type, boolean oneNaN) {
        LayoutPlanner planner =
                new LayoutPlanner(MethodType.methodType(type).wrap().returnType(), oneNaN);
        String name = planner.root.getSimpleName();
        Layout layout;
        try {
            layout = planner.plan(planner.root, "it");
            layout = layout instanceof SealedLayout sealed ? UnionCompiler.compile(sealed) : layout;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot make a codec for " + type.getTypeName(), e);
        }
        long fingerprint = Wire.fingerprint(planner.description);
        if (layout instanceof FixedLayout fixed) {
            return new FixedFormat<>(name, fingerprint, fixed.bytes(), type.isInterface(), fixed);
        }
        return new MeasuredFormat<>(name, fingerprint, planner.hasSetOrMap, layout);
    }

    private Layout plan(Class<?> type, String place) throws ReflectiveOperationException {
        return plan(new ResolvedType(type, List.of()), place);
    }

    /** The place says, for a refusal, where in the root the type stands. */
    private Layout plan(ResolvedType resolved, String place) throws ReflectiveOperationException {
        Class<?> type = resolved.raw();
        if (type == String.class) {
            description.append("String");
            return new StringLayout();
        } else if (ValueClasses.includes(type)) {
            description.append(type.getSimpleName());
            return planValueClass(type);
        } else if (type.isArray()) {
            return planArray(resolved, place);
        } else if (type.isEnum()) {
            return planEnum(type);
        } else if (type.getTypeParameters().length != resolved.arguments().size()) {
            throw unsupported(type, place);
        } else if (resolved.size() > MAX_TYPE_SIZE) {
            throw refusal(place + " names more than " + MAX_TYPE_SIZE
                    + " types, as happens to a generic record that wraps its own type argument again at each level.");
        } else if (type.isRecord()) {
            return planRecord(resolved);
        } else if (!resolved.arguments().isEmpty()) {
            return planContainer(type, resolved.arguments(), place);
        } else if (type.isInterface() && type.isSealed()) {
            return planSealed(type);
        }
        throw unsupported(type, place);
    }

    private Layout planValueClass(Class<?> type) throws ReflectiveOperationException {
        Layout layout = leaves.get(type);
        if (layout == null) {
            List<MethodHandle> getters = ValueClasses.getters(type);
            RecordCompiler compiler = compiler(ValueClasses.factory(type, getters), getters);
            for (MethodHandle getter : getters) {
                Class<?> part = getter.type().returnType();
                if (!part.isPrimitive()) {
                    compiler.addComponent(
                            part.isArray() ? PrimitiveArrayLayout.of(part.componentType()) : planValueClass(part));
                }
            }
            layout = compiler.compile();
            leaves.put(type, layout);
        }
        return layout;
    }

    private Layout planArray(ResolvedType type, String place) throws ReflectiveOperationException {
        Class<?> element = type.raw().componentType();
        description.append('[');
        if (element.isPrimitive()) {
            description.append(element);
            Layout layout = PrimitiveArrayLayout.of(element);
            return oneNaN && OneNaN.concerns(element) ? new OneNaN(layout) : layout;
        }
        return new SequenceLayout(
                type.raw(), plan(new ResolvedType(element, type.arguments()), "an element of " + place));
    }

    private Layout planEnum(Class<?> type) {
        List<?> constants = List.of(type.getEnumConstants());
        description.append("enum{");
        for (Object constant : constants) {
            description.append(((Enum<?>) constant).name()).append(',');
        }
        description.append('}');
        return new EnumLayout(type, constants);
    }

    private Layout planContainer(Class<?> type, List<ResolvedType> arguments, String place)
            throws ReflectiveOperationException {
        description.append(type.getSimpleName()).append('<');
        hasSetOrMap |= type == Set.class || type == Map.class;
        if (type == List.class || type == Set.class) {
            return new SequenceLayout(type, plan(arguments.getFirst(), "an element of " + place));
        } else if (type == Optional.class) {
            return new OptionalLayout(plan(arguments.getFirst(), "the content of " + place));
        } else if (type == Map.class) {
            Layout keys = plan(arguments.getFirst(), "a key of " + place);
            description.append(',');
            return new MapLayout(keys, plan(arguments.getLast(), "a value of " + place));
        }
        throw unsupported(type, place);
    }

    private Layout planSealed(Class<?> type) throws ReflectiveOperationException {
        // The order of getPermittedSubclasses is not specified.
        Set<Class<?>> subtypes = new TreeSet<>(
                Comparator.<Class<?>, String>comparing(Class::getSimpleName).thenComparing(Class::getName));
        collectSubtypes(type, subtypes);
        List<Layout> layouts = new ArrayList<>();
        description.append("sealed{");
        for (Class<?> subtype : subtypes) {
            description.append(subtype.getSimpleName()).append('=');
            layouts.add(plan(subtype, "a permitted subtype of " + type.getSimpleName()));
            description.append(',');
        }
        description.append('}');
        return new SealedLayout(List.copyOf(subtypes), List.copyOf(layouts));
    }

    private static void collectSubtypes(Class<?> type, Set<Class<?>> subtypes) {
        for (Class<?> subtype : type.getPermittedSubclasses()) {
            if (subtype.isInterface() && subtype.isSealed()) {
                collectSubtypes(subtype, subtypes);
            } else {
                subtypes.add(subtype);
            }
        }
    }

    private Layout planRecord(ResolvedType resolved) throws ReflectiveOperationException {
        Class<?> type = resolved.raw();
        Planned known = records.get(resolved);
        if (known != null) {
            description.append('#').append(known.number());
            return known.layout();
        }
        RecordCompiler compiler = compilerOf(type);
        Layout layout = compiler.compile();
        records.put(resolved, new Planned(records.size(), layout));
        description.append('(');
        for (RecordComponent component : type.getRecordComponents()) {
            description.append(component.getName()).append(':');
            if (component.getType().isPrimitive()) {
                description.append(component.getType());
            } else {
                String place = "the component " + type.getSimpleName() + "." + component.getName();
                compiler.addComponent(plan(resolved.resolve(component.getGenericType()), place));
            }
            description.append(',');
        }
        description.append(')');
        return layout;
    }

    /** It reads the fields and not the accessors, which may copy an array each time that they are called. */
    private RecordCompiler compilerOf(Class<?> type) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] parameters = new Class<?>[components.length];
        List<MethodHandle> getters = new ArrayList<>();
        try {
            for (int i = 0; i < components.length; i++) {
                Field field = type.getDeclaredField(components[i].getName());
                field.setAccessible(true);
                getters.add(LOOKUP.unreflectGetter(field));
                parameters[i] = field.getType();
            }
            Constructor<?> constructor = type.getDeclaredConstructor(parameters);
            constructor.setAccessible(true);
            return compiler(LOOKUP.unreflectConstructor(constructor), getters);
        } catch (InaccessibleObjectException e) {
            throw refusal("the package of the record " + type.getName() + " is not open to jshmem. Add \"opens "
                    + type.getPackageName() + ";\" to " + type.getModule() + ".");
        }
    }

    private RecordCompiler compiler(MethodHandle constructor, List<MethodHandle> getters)
            throws ReflectiveOperationException {
        List<MethodHandle> encoded = new ArrayList<>();
        for (MethodHandle getter : getters) {
            encoded.add(oneNaN ? OneNaN.filter(getter) : getter);
        }
        return new RecordCompiler(constructor, encoded);
    }

    private IllegalArgumentException unsupported(Class<?> type, String place) {
        return refusal(place + " is a " + type.getTypeName()
                + ". A codec takes primitives, their boxes, String, enums, UUID, BigInteger, BigDecimal, Instant, Duration,"
                + " LocalDate, LocalTime, LocalDateTime, OffsetDateTime, records, sealed interfaces, and arrays of these;"
                + " inside a record also List, Set, Map, Optional and generic records, with their type arguments.");
    }

    private IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException("cannot make a codec for " + root.getTypeName() + ": " + reason
                + " Or give your own: Codec.of(name, encoder, decoder).");
    }
}
