package io.jshmem;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.codec.FixedFormat;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable", "UnusedMethod", "UnusedTypeParameter"})
class CodecTest {
    private record Primitives(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

    private record Nothing() {}

    private record Chain(Chain next) {}

    private record Tree(Map<String, List<Branch>> branches) {}

    private sealed interface Branch permits Fork, Leaf {}

    private record Fork(Tree tree) implements Branch {}

    private enum Leaf implements Branch {
        PLAIN,
        WITH_BODY {}
    }

    private sealed interface Change {}

    private record Clear() implements Change {}

    private record Add(int index) implements Change {}

    private record Move(long from, short by) implements Change {}

    private record Bag(List<String> list, Set<Integer> set, Map<String, Long> map) {}

    private record Nest(List<Nest> inner) {}

    private record Positive(int n) {
        Positive {
            if (n <= 0) {
                throw new IllegalStateException("not positive: " + n);
            }
        }
    }

    private record Variadic(String name, int... values) {}

    private static <T> T copy(Class<T> type, T value) {
        return Codec.of(type).decode(Codec.of(type).encode(value));
    }

    @Test
    void aRecordOfPrimitivesTakesTheirBytesAndNoMore() {
        Primitives value = new Primitives(true, (byte) -1, (short) -2, '\uffff', -4, Long.MIN_VALUE, -0f, 1e-320);
        var format = (FixedFormat<Primitives>) Codec.of(Primitives.class).format();
        assertThat(copy(Primitives.class, value)).isEqualTo(value);
        assertThat(format.fixedBytes()).isEqualTo(30);
        assertThat(format.write(value, new byte[40], 3, 33)).isEqualTo(33);
        assertThat(format.write(value, new byte[40], 3, 32)).isEqualTo(-1);
        assertThat(Codec.of(Nothing.class).encode(new Nothing())).isEmpty();
        assertThat(copy(Nothing.class, new Nothing())).isEqualTo(new Nothing());
        assertThat(Codec.of(Primitives.class)).isSameAs(Codec.of(Primitives.class));
    }

    @Test
    void aSealedInterfaceOfSuchRecordsHasOneSize() {
        var format = (FixedFormat<Change>) Codec.of(Change.class).format();
        assertThat(format.fixedBytes()).isEqualTo(11);
        for (Change change : List.of(new Clear(), new Add(-7), new Move(Long.MIN_VALUE, (short) 3))) {
            byte[] used = new byte[11];
            Arrays.fill(used, (byte) -1);
            assertThat(format.write(change, used, 0, 11)).isEqualTo(11);
            assertThat(used).isEqualTo(format.encode(change));
            assertThat(format.read(used, 0, 11)).isEqualTo(change);
            used[0] = 3;
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> format.read(used, 0, 11))
                    .withMessageContaining("a subtype's number");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "plain", "é\u00ff\0", "\u0100", "日本😀", "\ud800", "a\udc00\ud800z"})
    void everyStringComesBackEqual(String text) {
        assertThat(copy(String.class, text)).isEqualTo(text);
        assertThat(copy(String.class, text.repeat(9000))).isEqualTo(text.repeat(9000));
    }

    @Test
    void floatsKeepTheirBits() {
        long wide = 0xfff8_0000_dead_beefL;
        int narrow = 0x7fc0_1234;
        assertThat(Double.doubleToRawLongBits(copy(double.class, Double.longBitsToDouble(wide))))
                .isEqualTo(wide);
        assertThat(Float.floatToRawIntBits(copy(float[].class, new float[] {Float.intBitsToFloat(narrow)})[0]))
                .isEqualTo(narrow);
    }

    @Test
    void collectionsKeepTheirOrderAndNullsAndCannotBeChanged() {
        Map<String, Long> map = new LinkedHashMap<>();
        map.put("z", null);
        map.put(null, 1L);
        map.put("a", 2L);
        Bag bag =
                copy(Bag.class, new Bag(Arrays.asList("b", null), new LinkedHashSet<>(Arrays.asList(9, null, 1)), map));
        assertThat(bag.list()).containsExactly("b", null).isUnmodifiable();
        assertThat(bag.set()).containsExactly(9, null, 1).isUnmodifiable();
        assertThat(bag.map()).containsExactlyEntriesOf(map).isUnmodifiable();
        assertThat(copy(Bag.class, new Bag(null, null, null))).isEqualTo(new Bag(null, null, null));
        assertThat(copy(Branch.class, Leaf.WITH_BODY)).isSameAs(Leaf.WITH_BODY);
        assertThat(copy(Variadic.class, new Variadic("v", 1, 2)).values()).containsExactly(1, 2);
    }

    @Test
    void aModifiableValueCanBeChangedAtEveryLevel() {
        record Index(Map<String, List<Set<Long>>> pages) {}
        Codec<Index> codec = Codec.of(Index.class);
        byte[] bytes = codec.encode(new Index(Map.of("a", List.of(Set.of(1L)))));
        Index index = codec.decodeModifiable(bytes, 0, bytes.length);
        index.pages().get("a").getFirst().add(2L);
        index.pages().get("a").add(Set.of());
        index.pages().put("b", List.of());
        assertThat(index).isEqualTo(new Index(Map.of("a", List.of(Set.of(1L, 2L), Set.of()), "b", List.of())));
    }

    static Stream<Object> idsNumbersAndTimes() {
        return Stream.of(
                new UUID(-1, 2),
                BigInteger.ZERO,
                BigInteger.TEN.pow(400).negate(),
                new BigDecimal("-0.10"),
                new BigDecimal("1e2000000000"),
                Instant.MIN,
                Instant.MAX,
                Duration.ofNanos(-1),
                Duration.ofSeconds(Long.MAX_VALUE, 999_999_999),
                LocalDate.MIN,
                LocalTime.MAX,
                LocalDateTime.MAX,
                OffsetDateTime.MIN,
                OffsetDateTime.parse("2024-02-29T23:59:59.5+05:45"));
    }

    @ParameterizedTest
    @MethodSource("idsNumbersAndTimes")
    @SuppressWarnings("unchecked")
    void idsNumbersAndTimesComeBackEqualWithEqualBytes(Object value) {
        Class<Object> type = (Class<Object>) value.getClass();
        assertThat(copy(type, value)).isEqualTo(value);
        assertSurvives(type, value);
    }

    private record Pair<A, B>(A first, B[] others, Pair<B, A> swapped) {}

    @Test
    void optionalsAndGenericRecordsStandInsideARecord() {
        record Row(List<Optional<Pair<String, LocalDate>>> cells, Optional<UUID> id) {}
        Pair<LocalDate, String> inner = new Pair<>(LocalDate.EPOCH, new String[] {"x"}, null);
        Row row = new Row(
                List.of(Optional.empty(), Optional.of(new Pair<>("a", null, inner))), Optional.of(new UUID(1, 2)));
        assertThat(copy(Row.class, row)).usingRecursiveComparison().isEqualTo(row);
        assertThat(Codec.of(Row.class).hasSetOrMap()).isFalse();

        record OfLongs(Pair<Long, Long> pair) {}
        record OfTexts(Pair<Long, String> pair) {}
        assertThat(fingerprint(OfLongs.class)).isNotEqualTo(fingerprint(OfTexts.class));
    }

    @Test
    void inKeysAllNaNsHaveTheSameBytes() {
        record Key(double d, float f, List<Double> boxes, double[] doubles, Optional<float[]> floats) {
            Key(double d, float f) {
                this(d, f, List.of(d), new double[] {1, d}, Optional.of(new float[] {f, 2}));
            }
        }
        Key odd = new Key(Double.longBitsToDouble(0xfff8L << 48), Float.intBitsToFloat(0x7fc0_1234));
        byte[] usual = Codec.of(Key.class).encode(new Key(Double.NaN, Float.NaN));
        assertThat(Codec.of(Key.class).forKeys().encode(odd)).isEqualTo(usual);
        assertThat(Codec.of(Key.class).encode(odd)).isNotEqualTo(usual);
    }

    @Test
    void aDeepValueNeedsLittleOfItsCallersStack() throws Exception {
        FutureTask<Void> task = new FutureTask<>(this::recordsNestAThousandDeepAndNoDeeper, null);
        Thread.ofPlatform().stackSize(256 << 10).start(task);
        task.get();
    }

    @Test
    void recordsNestAThousandDeepAndNoDeeper() {
        Chain chain = null;
        Tree tree = null;
        Nest nest = new Nest(List.of());
        for (int depth = 1; depth <= 1000; depth++) {
            chain = new Chain(chain);
            tree = depth % 2 == 0 ? new Tree(Map.of("k", List.of(new Fork(tree)))) : tree;
            nest = depth > 1 ? new Nest(List.of(nest)) : nest;
        }
        assertSurvives(Chain.class, chain);
        assertSurvives(Tree.class, tree);
        assertSurvives(Nest.class, nest);

        Chain tooLong = new Chain(chain);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.of(Chain.class).encode(tooLong))
                .withMessageContaining("nest more than 1,000 deep");
        byte[] endless = new byte[100_000];
        Arrays.fill(endless, (byte) 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.of(Chain.class).decode(endless))
                .withMessageContaining("nest more than 1,000 deep");
    }

    /** Compares bytes, since a record's own {@code equals} needs more stack than the codec. */
    private static <T> void assertSurvives(Class<T> type, T value) {
        byte[] bytes = new byte[Codec.of(type).encode(value).length];
        assertThat(Codec.of(type).encode(value, bytes, 0)).isEqualTo(bytes.length);
        assertThat(Codec.of(type).encode(copy(type, value))).isEqualTo(bytes);
    }

    @Test
    void aValueThatContainsItselfIsRefused() {
        Nest nest = new Nest(new ArrayList<>());
        nest.inner().add(nest);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.of(Nest.class).encode(nest))
                .withMessageContaining("contains itself");
    }

    @Test
    void aValuePastAGibibyteIsRefusedBeforeAnythingIsAllocated() {
        byte[][] shared = new byte[1025][];
        Arrays.fill(shared, new byte[1 << 20]);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.of(byte[][].class).encode(shared))
                .withMessageContaining("the limit is 1 GiB");
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        Codec.of(Bag.class).encode(new Bag(Collections.nCopies(Integer.MAX_VALUE, ""), null, null)))
                .withMessageContaining("the limit is 1 GiB");
        assertThat(Codec.of(byte[][].class).format().write(Arrays.copyOf(shared, 1023), new byte[8], 0, 8))
                .isEqualTo(-1);
    }

    @Test
    @SuppressWarnings({"unchecked", "rawtypes"})
    void nullAndValuesOfAnotherTypeAreRefused() {
        for (Codec codec : List.of(Codec.of(long.class), Codec.of(String.class), Codec.of(Leaf.class))) {
            assertThatNullPointerException().isThrownBy(() -> codec.encode(null));
            assertThatIllegalArgumentException().isThrownBy(() -> codec.encode(Op.SUM));
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.of(Bag.class).encode(new Bag((List) List.of(1), null, null)));
    }

    @Test
    void decodingRunsTheConstructor() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.of(Positive.class).decode(new byte[4]))
                .withMessageContainingAll("Positive", "not positive: 0");
    }

    private record Dated(ZonedDateTime when) {}

    private record Deep(Map<String, List<Dated>> byName) {}

    private record Generic<T>(int n) {}

    @SuppressWarnings("rawtypes")
    private record Maybe(Optional name) {}

    private record Growing<T>(Growing<List<T>> next) {}

    private record Endless(Growing<String> first) {}

    private record Concrete(ArrayList<String> names) {}

    private record Unknown(List<?> things) {}

    private sealed interface Open permits Plain {}

    private static final class Plain implements Open {}

    static Stream<Object[]> unsupported() {
        return Stream.of(
                new Object[] {Deep.class, "Dated.when is a java.time.ZonedDateTime"},
                new Object[] {Generic.class, "Generic"},
                new Object[] {Maybe.class, "Maybe.name"},
                new Object[] {Endless.class, "Growing.next names more than 64 types"},
                new Object[] {Concrete.class, "Concrete.names"},
                new Object[] {Unknown.class, "an element of the component Unknown.things"},
                new Object[] {Open.class, "a permitted subtype of Open"},
                new Object[] {List.class, "inside a record also List"},
                new Object[] {Object[].class, "java.lang.Object"},
                new Object[] {void.class, "Void"});
    }

    @ParameterizedTest
    @MethodSource("unsupported")
    void anUnsupportedTypeIsNamedWithTheRemedy(Class<?> type, String named) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.of(type))
                .withMessageContainingAll(named, "Codec.of(name, encoder, decoder)");
    }

    @Test
    void fingerprintsTellTypesApart() {
        record X(long x) {}
        record SameAsX(long x) {}
        record Y(long y) {}
        record BoxedX(Long x) {}
        record IntX(int x) {}
        record Listed(List<Long> x) {}
        record Unique(Set<Long> x) {}
        enum Ab {
            A,
            B
        }
        enum Ba {
            B,
            A
        }
        assertThat(Stream.of(X.class, Y.class, BoxedX.class, IntX.class, Listed.class, Unique.class, Ab.class, Ba.class)
                        .map(CodecTest::fingerprint))
                .doesNotHaveDuplicates()
                .doesNotContain(fingerprint(long.class), fingerprint(long[].class), fingerprint(Long[].class));
        assertThat(fingerprint(X.class)).isEqualTo(fingerprint(SameAsX.class));
        assertThat(fingerprint(long.class)).isEqualTo(fingerprint(Long.class));
    }

    private static long fingerprint(Class<?> type) {
        return Codec.of(type).format().fingerprint();
    }

    @Test
    void aUsersCodecRunsItsFunctionsAndReportsTheirFailures() {
        Codec<Instant> codec = Codec.of(
                "instant", when -> when.toString().getBytes(UTF_8), bytes -> Instant.parse(new String(bytes, UTF_8)));
        assertThat(codec.decode(codec.encode(Instant.EPOCH))).isEqualTo(Instant.EPOCH);
        assertThat(codec.format().write(Instant.EPOCH, new byte[30], 5, 30)).isEqualTo(25);
        assertThat(codec.format().write(Instant.EPOCH, new byte[30], 5, 24)).isEqualTo(-1);

        Codec<String> broken = Codec.of(
                "broken",
                text -> {
                    throw text.isEmpty() ? new IOException("checked") : new ArithmeticException("unchecked");
                },
                _ -> null);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> broken.encode(""))
                .withMessageContaining("broken")
                .withCauseInstanceOf(IOException.class);
        assertThatThrownBy(() -> broken.encode("x")).isInstanceOf(ArithmeticException.class);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> broken.decode(new byte[0]))
                .withMessageContaining("returned null");
    }

    @Test
    void aCodecOfBuffersSeesOnlyItsOwnBytesAndMustKeepToItsSize() {
        Codec<Integer> codec =
                Codec.ofBuffers("sized", size -> size, (size, out) -> out.putInt(size), ByteBuffer::getInt);
        byte[] buffer = new byte[7];
        assertThat(codec.encode(4, buffer, 2)).isEqualTo(6);
        assertThat(buffer).containsExactly(0, 0, 0, 0, 0, 4, 0);
        assertThat(codec.decode(buffer, 2, 4)).isEqualTo(4);
        assertThat(codec.encode(4, buffer, 4)).isEqualTo(-1);
        assertThatIllegalArgumentException().isThrownBy(() -> codec.decode(buffer, 2, 3));
        for (int wrong : new int[] {-1, 3, 5}) {
            assertThatIllegalArgumentException().isThrownBy(() -> codec.encode(wrong, buffer, 0));
        }
    }

    @Test
    void aRecordInAModuleNeedsItsPackageOpen(@TempDir Path folder) throws Exception {
        Path module = Files.writeString(folder.resolve("module-info.java"), "module app { opens ajar; exports shut; }");
        Path ajar = Files.writeString(folder.resolve("A.java"), "package ajar; record A(int n) {}");
        Path shut = Files.writeString(folder.resolve("B.java"), "package shut; public record B(int n) {}");
        Path classes = folder.resolve("classes");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-d", "" + classes, "" + module, "" + ajar, "" + shut))
                .isZero();
        ModuleLayer boot = ModuleLayer.boot();
        ClassLoader loader = boot.defineModulesWithOneLoader(
                        boot.configuration().resolve(ModuleFinder.of(classes), ModuleFinder.of(), Set.of("app")), null)
                .findLoader("app");

        assertThat(Codec.of(loader.loadClass("ajar.A")).decode(new byte[] {7, 0, 0, 0}))
                .hasToString("A[n=7]");
        Class<?> closed = loader.loadClass("shut.B");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.of(closed))
                .withMessageContaining("Add \"opens shut;\" to module app");
    }
}
