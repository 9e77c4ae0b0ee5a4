package io.jshmem.runtime.codec;

import static java.lang.constant.ConstantDescs.BSM_CLASS_DATA_AT;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_byte;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Makes a hidden class for the layout of a record, a box or one of the {@link ValueClasses}: its components in order. For {@code record Tag(int id,
 * String text)} the method {@code put} is
 *
 * <pre>{@code
 * at = Wire.put(buffer, at, (int) GET_ID.invokeExact(value));
 * return TEXT_LAYOUT.putOrNull(GET_TEXT.invokeExact(value), buffer, at);
 * }</pre>
 *
 * <p>Composed method handles would be as quick, but take many stack frames for each level of a deep value. The class
 * names none of the user's types, so it needs no access to them. Its constants come from one list: the constructor, the
 * getters, and then the layouts of the components that are references. Each is fetched at its first use, so those
 * layouts can be added after the class exists, which lets a record contain itself.
 */
final class RecordCompiler {
    static final ClassDesc BYTES = CD_byte.arrayType();
    static final ClassDesc WIRE = describe(Wire.class);
    static final MethodTypeDesc PUT = MethodTypeDesc.of(CD_int, CD_Object, BYTES, CD_int);
    static final MethodTypeDesc GET = MethodTypeDesc.of(CD_Object, BYTES, CD_int);
    private static final ClassDesc CURSOR = describe(Cursor.class);
    private static final ClassDesc LAYOUT = describe(Layout.class);
    private static final MethodTypeDesc MEASURE = MethodTypeDesc.of(CD_long, CD_Object, CD_long, CD_int);
    private static final MethodTypeDesc TAKE = MethodTypeDesc.of(CD_Object, CURSOR, CD_int);

    /** Each is a primitive or {@code Object}. */
    private final List<Class<?>> components;

    private final boolean isRecord;
    private final List<Object> constants = new ArrayList<>();

    RecordCompiler(MethodHandle constructor, List<MethodHandle> getters) {
        components = constructor.type().erase().parameterList();
        isRecord = constructor.type().returnType().isRecord();
        constants.add(constructor.asFixedArity().asType(constructor.type().erase()));
        for (MethodHandle getter : getters) {
            constants.add(getter.asType(getter.type().erase()));
        }
    }

    /** Call it for each component that is a reference, in order, before the compiled layout is used. */
    void addComponent(Layout layout) {
        constants.add(layout);
    }

    Layout compile() throws ReflectiveOperationException {
        boolean fixed = !components.contains(Object.class);
        return define("OfRecord", fixed ? describe(FixedLayout.class) : LAYOUT, constants, type -> build(type, fixed));
    }

    static Layout define(String suffix, ClassDesc kind, List<Object> constants, Consumer<ClassBuilder> methods)
            throws ReflectiveOperationException {
        byte[] bytes = ClassFile.of().build(ClassDesc.of(Layout.class.getName() + suffix), type -> {
            type.withFlags(ClassFile.ACC_FINAL).withInterfaceSymbols(kind);
            type.withMethodBody(
                    INIT_NAME,
                    MTD_void,
                    ClassFile.ACC_PUBLIC,
                    code -> code.aload(0)
                            .invokespecial(CD_Object, INIT_NAME, MTD_void)
                            .return_());
            methods.accept(type);
        });
        return (Layout) MethodHandles.lookup()
                .defineHiddenClassWithClassData(bytes, constants, true)
                .lookupClass()
                .getConstructor()
                .newInstance();
    }

    private void build(ClassBuilder type, boolean fixed) {
        int open = ClassFile.ACC_PUBLIC;
        type.withMethodBody("measure", MEASURE, open, this::measure);
        type.withMethodBody("put", PUT, open, this::put);
        type.withMethodBody("take", TAKE, open, this::take);
        if (fixed) {
            type.withMethodBody("get", GET, open, this::get);
            type.withMethodBody(
                    "bytes",
                    MethodTypeDesc.of(CD_int),
                    open,
                    code -> code.loadConstant(primitiveBytes()).ireturn());
        }
    }

    private void measure(CodeBuilder code) {
        int size = code.parameterSlot(1);
        int depth = code.parameterSlot(2);
        descend(code, depth);
        for (int i = 0; i < components.size(); i++) {
            if (!components.get(i).isPrimitive()) {
                loadLayout(code, i);
                loadComponent(code, i);
                code.lload(size).iload(depth).invokeinterface(LAYOUT, "measureOrNull", MEASURE);
                code.lstore(size);
            }
        }
        code.lload(size).loadConstant((long) primitiveBytes()).ladd();
        code.invokestatic(WIRE, "bounded", MethodTypeDesc.of(CD_long, CD_long)).lreturn();
    }

    private void put(CodeBuilder code) {
        int buffer = code.parameterSlot(1);
        int at = code.parameterSlot(2);
        for (int i = 0; i < components.size(); i++) {
            if (components.get(i).isPrimitive()) {
                code.aload(buffer).iload(at);
                loadComponent(code, i);
                code.invokestatic(WIRE, "put", MethodTypeDesc.of(CD_int, BYTES, CD_int, describe(components.get(i))));
            } else {
                loadLayout(code, i);
                loadComponent(code, i);
                code.aload(buffer).iload(at).invokeinterface(LAYOUT, "putOrNull", PUT);
            }
            code.istore(at);
        }
        code.iload(at).ireturn();
    }

    private void take(CodeBuilder code) {
        int in = code.parameterSlot(0);
        int depth = code.parameterSlot(1);
        descend(code, depth);
        loadConstant(code, 0, CD_MethodHandle);
        for (int i = 0; i < components.size(); i++) {
            if (components.get(i).isPrimitive()) {
                code.aload(in).getfield(CURSOR, "buffer", BYTES);
                code.aload(in).loadConstant((long) Wire.width(components.get(i)));
                code.invokevirtual(CURSOR, "skip", MethodTypeDesc.of(CD_int, CD_long));
                readPrimitive(code, components.get(i));
            } else {
                loadLayout(code, i);
                code.aload(in).iload(depth).invokeinterface(LAYOUT, "takeOrNull", TAKE);
            }
        }
        construct(code);
    }

    private void get(CodeBuilder code) {
        loadConstant(code, 0, CD_MethodHandle);
        int offset = 0;
        for (Class<?> component : components) {
            code.aload(code.parameterSlot(0)).iload(code.parameterSlot(1));
            readPrimitive(code.loadConstant(offset).iadd(), component);
            offset += Wire.width(component);
        }
        construct(code);
    }

    private void descend(CodeBuilder code, int depth) {
        if (isRecord) {
            code.iload(depth).invokestatic(WIRE, "deeper", MethodTypeDesc.of(CD_int, CD_int));
            code.istore(depth);
        }
    }

    private void construct(CodeBuilder code) {
        List<ClassDesc> parameters = new ArrayList<>();
        for (Class<?> component : components) {
            parameters.add(describe(component));
        }
        code.invokevirtual(CD_MethodHandle, "invokeExact", MethodTypeDesc.of(CD_Object, parameters));
        code.areturn();
    }

    private void loadComponent(CodeBuilder code, int i) {
        loadConstant(code, 1 + i, CD_MethodHandle);
        code.aload(code.parameterSlot(0));
        code.invokevirtual(CD_MethodHandle, "invokeExact", MethodTypeDesc.of(describe(components.get(i)), CD_Object));
    }

    private void loadLayout(CodeBuilder code, int i) {
        int index = 1 + components.size();
        for (Class<?> earlier : components.subList(0, i)) {
            index += earlier.isPrimitive() ? 0 : 1;
        }
        loadConstant(code, index, LAYOUT);
    }

    private int primitiveBytes() {
        int bytes = 0;
        for (Class<?> component : components) {
            bytes += component.isPrimitive() ? Wire.width(component) : 0;
        }
        return bytes;
    }

    private static void readPrimitive(CodeBuilder code, Class<?> type) {
        code.invokestatic(WIRE, type.getName() + "At", MethodTypeDesc.of(describe(type), BYTES, CD_int));
    }

    static void loadConstant(CodeBuilder code, int index, ClassDesc type) {
        code.ldc(DynamicConstantDesc.ofNamed(BSM_CLASS_DATA_AT, DEFAULT_NAME, type, index));
    }

    static ClassDesc describe(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }
}
