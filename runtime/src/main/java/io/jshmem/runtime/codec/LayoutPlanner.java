package io.jshmem.runtime.codec;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Walks a type once, to build its layout and the description from which its fingerprint comes. */
final class LayoutPlanner {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private record Planned(int number, Layout layout) {}

    private final Class<?> root;
    private final Map<Class<?>, Planned> records = new HashMap<>();
    private final Map<Class<?>, Layout> boxes = new HashMap<>();
    private final StringBuilder description = new StringBuilder();
    private boolean hasSetOrMap;

    private LayoutPlanner(Class<?> root) {
        this.root = root;
    }

    static <T> Format<T> formatOf(Class<T> type) {
        LayoutPlanner planner =
                new LayoutPlanner(MethodType.methodType(type).wrap().returnType());
        String name = planner.root.getSimpleName();
        Layout layout;
        try {
            layout = planner.plan(planner.root, "it");
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot make a codec for " + type.getTypeName(), e);
        }
        long fingerprint = Wire.fingerprint(planner.description);
        if (layout instanceof FixedLayout fixed) {
            return new FixedFormat<>(name, fingerprint, fixed.bytes(), fixed);
        }
        boolean oneByte = layout instanceof EnumLayout values
                && Wire.countBytes(values.constants().size()) == 1;
        return new MeasuredFormat<>(name, fingerprint, oneByte ? 1 : -1, planner.hasSetOrMap, layout);
    }

    /** The place says, for a refusal, where in the root the type stands. */
    private Layout plan(Type type, String place) throws ReflectiveOperationException {
        return switch (type) {
            case Class<?> plain -> planClass(plain, place);
            case ParameterizedType generic -> planCollection(generic, place);
            case WildcardType wildcard -> plan(wildcard.getUpperBounds()[0], place);
            default -> throw unsupported(type, place);
        };
    }

    private Layout planClass(Class<?> type, String place) throws ReflectiveOperationException {
        Class<?> unboxed = MethodType.methodType(type).unwrap().returnType();
        if (type == String.class) {
            description.append("String");
            return new StringLayout();
        } else if (unboxed.isPrimitive() && unboxed != void.class) {
            return planBox(type, unboxed);
        } else if (type.isArray()) {
            return planArray(type, place);
        } else if (type.isEnum()) {
            return planEnum(type);
        } else if (type.getTypeParameters().length > 0) {
            throw unsupported(type, place);
        } else if (type.isRecord()) {
            return planRecord(type);
        } else if (type.isInterface() && type.isSealed()) {
            return planSealed(type);
        }
        throw unsupported(type, place);
    }

    private Layout planBox(Class<?> box, Class<?> primitive) throws ReflectiveOperationException {
        description.append(box.getSimpleName());
        Layout layout = boxes.get(box);
        if (layout == null) {
            MethodHandle wrap = LOOKUP.findStatic(box, "valueOf", MethodType.methodType(box, primitive));
            MethodHandle unwrap = LOOKUP.findVirtual(box, primitive + "Value", MethodType.methodType(primitive));
            layout = new RecordCompiler(wrap, List.of(unwrap)).compile();
            boxes.put(box, layout);
        }
        return layout;
    }

    private Layout planArray(Class<?> type, String place) throws ReflectiveOperationException {
        Class<?> element = type.componentType();
        description.append('[');
        if (element.isPrimitive()) {
            description.append(element);
            return PrimitiveArrayLayout.of(element);
        }
        return new SequenceLayout(type, plan(element, "an element of " + place));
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

    private Layout planCollection(ParameterizedType type, String place) throws ReflectiveOperationException {
        Class<?> raw = (Class<?>) type.getRawType();
        Type[] arguments = type.getActualTypeArguments();
        description.append(raw.getSimpleName()).append('<');
        hasSetOrMap |= raw != List.class;
        if (raw == List.class || raw == Set.class) {
            return new SequenceLayout(raw, plan(arguments[0], "an element of " + place));
        } else if (raw == Map.class) {
            Layout keys = plan(arguments[0], "a key of " + place);
            description.append(',');
            return new MapLayout(keys, plan(arguments[1], "a value of " + place));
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

    private Layout planRecord(Class<?> type) throws ReflectiveOperationException {
        Planned known = records.get(type);
        if (known != null) {
            description.append('#').append(known.number());
            return known.layout();
        }
        RecordCompiler compiler = compilerOf(type);
        Layout layout = compiler.compile();
        records.put(type, new Planned(records.size(), layout));
        description.append('(');
        for (RecordComponent component : type.getRecordComponents()) {
            description.append(component.getName()).append(':');
            if (component.getType().isPrimitive()) {
                description.append(component.getType());
            } else {
                String place = "the component " + type.getSimpleName() + "." + component.getName();
                compiler.addComponent(plan(component.getGenericType(), place));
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
            return new RecordCompiler(LOOKUP.unreflectConstructor(constructor), getters);
        } catch (InaccessibleObjectException e) {
            throw refusal("the package of the record " + type.getName() + " is not open to jshmem. Add \"opens "
                    + type.getPackageName() + ";\" to " + type.getModule() + ".");
        }
    }

    private IllegalArgumentException unsupported(Type type, String place) {
        return refusal(place + " is a " + type.getTypeName()
                + ". A codec takes primitives, their boxes, String, enums, records and sealed interfaces that are not"
                + " generic, and arrays of these; inside a record also List, Set and Map with their type arguments.");
    }

    private IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException("cannot make a codec for " + root.getTypeName() + ": " + reason
                + " Or give your own: Codec.of(name, encoder, decoder).");
    }
}
