package io.jshmem.runtime.codec;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;

/**
 * Makes a hidden class for a sealed interface of records of primitives: a tag, the record, and zeros up to the longest.
 * Each record has a call of its own there, which the JIT inlines, and a mailbox needs no length for a message.
 */
final class UnionCompiler {
    /** Beyond these, the padding or the chain of tests costs more than a length does. */
    private static final int MOST_PADDING = 32;

    private static final int MOST_RECORDS = 16;
    private static final ClassDesc FIXED = RecordCompiler.describe(FixedLayout.class);
    private static final ClassDesc REFUSALS = RecordCompiler.describe(Refusals.class);
    private static final ClassDesc REFUSAL = RecordCompiler.describe(RuntimeException.class);

    private final List<FixedLayout> layouts;
    private final int longest;

    private UnionCompiler(List<FixedLayout> layouts, int longest) {
        this.layouts = layouts;
        this.longest = longest;
    }

    /** Returns {@code sealed} itself if it does not qualify. */
    static Layout compile(SealedLayout sealed) throws ReflectiveOperationException {
        if (sealed.layouts().size() > MOST_RECORDS
                || !sealed.layouts().stream().allMatch(FixedLayout.class::isInstance)) {
            return sealed;
        }
        List<FixedLayout> layouts =
                sealed.layouts().stream().map(FixedLayout.class::cast).toList();
        IntSummaryStatistics sizes =
                layouts.stream().mapToInt(FixedLayout::bytes).summaryStatistics();
        if (sizes.getMax() - sizes.getMin() > MOST_PADDING) {
            return sealed;
        }
        UnionCompiler union = new UnionCompiler(layouts, sizes.getMax());
        List<Object> constants = new ArrayList<>(layouts);
        constants.addAll(sealed.types());
        return RecordCompiler.define("OfUnion", FIXED, constants, type -> {
            int open = ClassFile.ACC_PUBLIC;
            type.withMethodBody("put", RecordCompiler.PUT, open, union::put);
            type.withMethodBody("get", RecordCompiler.GET, open, union::get);
            type.withMethodBody(
                    "bytes",
                    MethodTypeDesc.of(CD_int),
                    open,
                    code -> code.loadConstant(1 + union.longest).ireturn());
        });
    }

    private void put(CodeBuilder code) {
        int value = code.parameterSlot(0);
        int buffer = code.parameterSlot(1);
        int at = code.parameterSlot(2);
        for (int tag = 0; tag < layouts.size(); tag++) {
            Label next = code.newLabel();
            RecordCompiler.loadConstant(code, layouts.size() + tag, CD_Class);
            code.aload(value).invokevirtual(CD_Class, "isInstance", MethodTypeDesc.of(CD_boolean, CD_Object));
            code.ifeq(next).aload(buffer).iload(at).loadConstant(tag).bastore().aload(buffer);
            RecordCompiler.loadConstant(code, tag, FIXED);
            code.aload(value).aload(buffer).iload(at).iconst_1().iadd();
            code.invokeinterface(FIXED, "put", RecordCompiler.PUT);
            code.loadConstant(longest - layouts.get(tag).bytes());
            code.invokestatic(
                    RecordCompiler.WIRE, "pad", MethodTypeDesc.of(CD_int, RecordCompiler.BYTES, CD_int, CD_int));
            code.ireturn().labelBinding(next);
        }
        code.aload(value).invokestatic(REFUSALS, "notPermitted", MethodTypeDesc.of(REFUSAL, CD_Object));
        code.athrow();
    }

    private void get(CodeBuilder code) {
        int buffer = code.parameterSlot(0);
        int at = code.parameterSlot(1);
        for (int tag = 0; tag < layouts.size(); tag++) {
            Label next = code.newLabel();
            code.aload(buffer).iload(at).baload().loadConstant(tag).if_icmpne(next);
            RecordCompiler.loadConstant(code, tag, FIXED);
            code.aload(buffer).iload(at).iconst_1().iadd();
            code.invokeinterface(FIXED, "get", RecordCompiler.GET).areturn().labelBinding(next);
        }
        code.aload(buffer).iload(at).baload().loadConstant(layouts.size());
        code.invokestatic(REFUSALS, "unknownTag", MethodTypeDesc.of(REFUSAL, CD_int, CD_int));
        code.athrow();
    }
}
