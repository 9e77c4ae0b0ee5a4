package io.jshmem.it.matrix;

import static io.jshmem.it.matrix.Values.overlaid;
import static io.jshmem.it.matrix.Values.part;
import static io.jshmem.it.matrix.Values.repeated;
import static io.jshmem.it.matrix.Values.triangle;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Cmp;
import io.jshmem.Op;
import io.jshmem.Pending;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricFloats;
import io.jshmem.SymmetricInts;
import io.jshmem.SymmetricLongs;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;

/** Scalar and vector atomics, alone and under contention. */
public final class AtomicCases {
    private record Update(Op op, String plain, String fetching) {}

    private static final List<Update> UPDATES = List.of(
            new Update(Op.SUM, "add", "fetchAdd"),
            new Update(Op.AND, "and", "fetchAnd"),
            new Update(Op.OR, "or", "fetchOr"),
            new Update(Op.XOR, "xor", "fetchXor"));

    private AtomicCases() {}

    static void fetchingFormsReturnTheOldValue(Shmem shmem) {
        checkFetchingForms(shmem, "", (result, _) -> result);
    }

    static void nonBlockingFormsAreDoneAtQuiet(Shmem shmem) {
        checkFetchingForms(shmem, "Nbi", (result, what) -> {
            shmem.quiet();
            assertTrue(((Pending<?>) result).isDone(), what);
            return ((Pending<?>) result).get();
        });
    }

    static void anEarlyGetOfAPendingResultWaits(Shmem shmem) {
        checkFetchingForms(shmem, "Nbi", (result, _) -> ((Pending<?>) result).get());
    }

    static void formsWithoutAResultChangeOneElement(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        for (Element element : Element.WITH_ATOMICS) {
            long[] expected = element.pattern(ring.me(), 1, 6);
            long[] operands = element.pattern(0, 2, 6);
            TypedArray array = element.allocate(shmem, expected);
            array.on(ring.next()).call("atomicSet", 0L, element.box(operands[0]));
            expected[0] = operands[0];
            int i = 1;
            for (Update update : UPDATES) {
                if (element.has(update.op())) {
                    array.on(ring.next()).call(update.plain(), (long) i, element.box(operands[i]));
                    expected[i] = element.combine(update.op(), expected, operands)[i];
                }
                i++;
            }
            shmem.barrierAll();
            array.assertHolds(expected, "atomicSet, add, and, or, xor");
            array.free();
        }
    }

    static void anIntWrapsWithoutTouchingItsNeighbours(Shmem shmem) {
        int next = Ring.of(shmem).next();
        SymmetricInts ints = shmem.allocateInts(4);
        ints.copyFrom(0, new int[] {-1, 0, Integer.MAX_VALUE, 0});
        shmem.barrierAll();
        assertEquals(-1, ints.on(next).fetchAdd(0, 1));
        assertEquals(Integer.MAX_VALUE, ints.on(next).fetchAdd(2, 1));
        assertEquals(Integer.MIN_VALUE, ints.on(next).compareSwap(2, Integer.MIN_VALUE, -2));
        shmem.barrierAll();
        assertArrayEquals(new int[] {0, 0, -2, 0}, ints.toArray());
        ints.free();
    }

    static void everyTicketIsDrawnOnce(Shmem shmem) {
        int each = 40;
        int total = 2 * each * shmem.nPes();
        SymmetricLongs counter = shmem.allocateLongs(1);
        SymmetricLongs drawn = shmem.allocateLongs(total);
        RemoteLongs dispenser = counter.on(shmem.nPes() - 1);
        List<Pending<Long>> pending = new ArrayList<>();
        for (int i = 0; i < each; i++) {
            pending.add(dispenser.fetchAddNbi(0, 1));
            drawn.set(dispenser.fetchAdd(0, 1), 1);
        }
        shmem.quiet();
        pending.forEach(ticket -> drawn.set(ticket.get(), drawn.get(ticket.get()) + 1));
        shmem.world().allReduce(Op.SUM, drawn, drawn);
        assertArrayEquals(repeated(1, total), drawn.toArray());
        counter.free();
        drawn.free();
    }

    static void oneCompareSwapWinsEachElement(Shmem shmem) {
        int length = 40;
        SymmetricLongs claims = shmem.allocateLongs(length);
        long won = 0;
        for (int i = 0; i < length; i++) {
            won += claims.on(0).compareSwap(i, 0, shmem.myPe() + 1) == 0 ? 1 : 0;
        }
        assertEquals(length, shmem.world().allReduce(Op.SUM, won));
        claims.free();
    }

    static void swapsLoseNoValue(Shmem shmem) {
        int each = 30;
        SymmetricLongs slot = shmem.allocateLongs(1);
        long taken = 0;
        for (int i = 1; i <= each; i++) {
            taken += slot.on(0).swap(0, (long) shmem.myPe() * each + i);
        }
        long takenByAll = shmem.world().allReduce(Op.SUM, taken);
        assertEquals(
                triangle((long) each * shmem.nPes()), takenByAll + slot.on(0).atomicGet(0));
        slot.free();
    }

    static void contendedFloatingPointAddsAreExact(Shmem shmem) {
        SymmetricDoubles doubles = shmem.allocateDoubles(1);
        SymmetricFloats floats = shmem.allocateFloats(1);
        for (int i = 0; i < 16; i++) {
            doubles.on(0).add(0, 0.125);
            floats.on(0).fetchAdd(0, -0.25f);
        }
        shmem.barrierAll();
        assertEquals(2.0 * shmem.nPes(), doubles.on(0).atomicGet(0));
        assertEquals(-4f * shmem.nPes(), floats.on(0).atomicGet(0));
        doubles.free();
        floats.free();
    }

    static void addingToNotANumberEnds(Shmem shmem) {
        int next = Ring.of(shmem).next();
        SymmetricDoubles doubles = shmem.allocateDoubles(1);
        doubles.set(0, Double.NaN);
        shmem.barrierAll();
        assertTrue(Double.isNaN(doubles.on(next).fetchAdd(0, 1)));
        doubles.free();
    }

    static void accumulateFromAllPesWithEveryOp(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        int owner = ring.size() - 1;
        int length = 3;
        for (Element element : Element.WITH_ATOMICS) {
            TypedArray array = element.allocate(shmem, length + 2);
            TypedArray scratch = element.allocate(shmem, length);
            int turn = 0;
            for (Op op : accumulateOps(element)) {
                long[] expected = element.operands(op, -1, 0, length);
                array.slice(1, length).write(expected);
                shmem.barrierAll();
                Form form = Form.inTurn(turn++ + ring.me());
                try (Form.Buffers buffers = form.buffers(scratch)) {
                    array.on(owner).call("accumulate", op, 1L, buffers.of(element.operands(op, ring.me(), 0, length)));
                    array.on(owner).call("accumulate", op, length + 2L, buffers.empty(0));
                    shmem.barrierAll();
                }
                for (int pe = 0; pe < ring.size() && ring.me() == owner; pe++) {
                    expected = element.combine(op, expected, element.operands(op, pe, 0, length));
                }
                array.assertHolds(overlaid(new long[length + 2], 1, expected), op);
            }
            array.free();
            scratch.free();
        }
    }

    static void fetchAccumulateReturnsTheOldElements(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        for (Element element : Element.WITH_ATOMICS) {
            List<Op> ops = accumulateOps(element);
            TypedArray array = element.allocate(shmem, 3L * ops.size());
            TypedArray scratch = element.allocate(shmem, 6);
            for (int i = 0; i < ops.size(); i++) {
                Op op = ops.get(i);
                long[] before = element.operands(op, ring.me(), 1, 3);
                long[] operands = element.operands(op, ring.me(), 2, 3);
                TypedArray.Remote next = array.on(ring.next());
                next.call("put", 3L * i, element.javaArray(before));
                shmem.quiet();
                try (Form.Buffers buffers = Form.inTurn(i).buffers(scratch)) {
                    Object old = buffers.empty(3);
                    next.call("fetchAccumulate", op, 3L * i, buffers.of(operands), old);
                    assertArrayEquals(before, element.read(old), element + " " + op);
                    next.call("get", 3L * i, old);
                    assertArrayEquals(element.combine(op, before, operands), element.read(old), element + " " + op);
                }
            }
            array.free();
            scratch.free();
        }
    }

    static void vectorCompareSwapDecidesElementByElement(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        for (Element element : Element.WITH_ATOMICS) {
            TypedArray array = element.allocate(shmem, 5);
            TypedArray scratch = element.allocate(shmem, 9);
            for (Form form : Form.values()) {
                array.write(1, -2, 3, -4, 5);
                shmem.barrierAll();
                try (Form.Buffers buffers = form.buffers(scratch)) {
                    Object old = buffers.empty(3);
                    array.on(ring.next()).call("compareSwap", 1L, buffers.of(-2, 4, -4), buffers.of(7, 8, -9), old);
                    assertArrayEquals(new long[] {-2, 3, -4}, element.read(old), element + " " + form);
                }
                shmem.barrierAll();
                array.assertHolds(new long[] {1, 7, 3, -9, 5}, form);
            }
            array.free();
            scratch.free();
        }
    }

    /** Longer than one message of a transport that sends vectors whole. */
    static void aLongAccumulate(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs array = shmem.allocateLongs(1100);
        array.on(ring.next()).accumulate(Op.SUM, 0, Element.LONGS.pattern(ring.me(), 3, 1100));
        shmem.barrierAll();
        assertArrayEquals(Element.LONGS.pattern(ring.previous(), 3, 1100), array.toArray());
        array.free();
    }

    @MinPes(2)
    static void operationsFinishWhileTheTargetOnlyComputes(Shmem shmem) {
        int last = shmem.nPes() - 1;
        SymmetricLongs array = shmem.allocateLongs(2);
        if (shmem.myPe() == last) {
            // The wait calls nothing in the library. The case's deadline bounds it.
            VarHandle word = ValueLayout.JAVA_LONG.varHandle();
            for (var memory = array.segment(); (long) word.getVolatile(memory, 0L) < 50; ) {
                LockSupport.parkNanos(10_000);
            }
            array.on(0).atomicSet(1, 1);
        } else if (shmem.myPe() == 0) {
            for (int i = 0; i < 50; i++) {
                assertEquals(i, array.on(last).fetchAdd(0, 1));
            }
            array.waitUntil(1, Cmp.EQ, 1);
        }
        array.free();
    }

    /** Works on element 1 of the next PE, which nobody else touches. {@code finish} turns a result into the value. */
    private static void checkFetchingForms(Shmem shmem, String suffix, BiFunction<Object, String, Object> finish) {
        Ring ring = Ring.of(shmem);
        for (Element element : Element.WITH_ATOMICS) {
            long[] values = element.pattern(0, 4, 4);
            TypedArray array = element.allocate(shmem, new long[] {-1, values[0], -1});
            BiFunction<String, long[], Long> fetch = (method, operands) -> {
                List<Object> arguments = new ArrayList<>(List.of(1L));
                for (long operand : operands) {
                    arguments.add(element.box(operand));
                }
                Object result = array.on(ring.next()).call(method + suffix, arguments.toArray());
                Object old = finish.apply(result, element + " " + method);
                assertEquals(element.box(0).getClass(), old.getClass());
                return Element.unbox(old);
            };
            assertEquals(values[0], fetch.apply("atomicGet", new long[0]), element.name());
            assertEquals(values[0], fetch.apply("swap", part(values, 1, 1)), element.name());
            assertEquals(values[1], fetch.apply("compareSwap", new long[] {values[0], 5}), element + ", unequal");
            assertEquals(values[1], fetch.apply("compareSwap", part(values, 1, 2)), element + ", equal");
            long[] current = {values[2]};
            for (Update update : UPDATES) {
                if (element.has(update.op())) {
                    long[] operand = element.pattern(1, update.fetching().hashCode(), 1);
                    assertEquals(current[0], fetch.apply(update.fetching(), operand), element + " " + update);
                    current = element.combine(update.op(), current, operand);
                }
            }
            shmem.barrierAll();
            array.assertHolds(new long[] {-1, current[0], -1}, "after all fetching forms");
            array.free();
        }
    }

    private static List<Op> accumulateOps(Element element) {
        return List.of(Op.values()).stream()
                .filter(op -> op != Op.COMPLEX_PROD && element.has(op))
                .toList();
    }
}
