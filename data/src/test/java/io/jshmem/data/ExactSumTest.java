package io.jshmem.data;

import static io.jshmem.data.Teams.onTeams;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import io.jshmem.Codec;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExactSumTest {
    private static final double MAX = Double.MAX_VALUE;
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    private static double exact(double... values) {
        return Arrays.stream(values)
                .mapToObj(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
    }

    /** Compares bits, for the values added one by one, as an array, and as sums that pass through the codec. */
    private static void assertSum(double expected, double... values) {
        ExactSum single = new ExactSum();
        Arrays.stream(values).forEach(single::add);
        Codec<ExactSum> codec = ExactSum.codec();
        ExactSum merged = new ExactSum();
        for (double value : values) {
            merged = codec.decode(codec.encode(merged.add(new ExactSum().add(value))));
        }
        assertThat(List.of(
                        merged.value(),
                        single.value(),
                        new ExactSum().add(values, 0, values.length).value()))
                .containsOnly(expected);
    }

    @Test
    void aSumMayBeAddedToItselfAndANegativeOneIsShortToo() {
        ExactSum sum = new ExactSum().add(-0.1);
        IntStream.range(0, 200).forEach(_ -> sum.add(sum));
        assertThat(sum.value()).isEqualTo(Math.scalb(-0.1, 200));
        assertThat(ExactSum.codec().encode(sum)).hasSizeLessThan(20);
    }

    @Test
    void edgesOfTheRange() {
        assertSum(0.0);
        assertSum(0.0, -0.0, -0.0);
        assertSum(0.0, -1e300, 1e300);
        assertSum(1, 1e308, 1, -1e308);
        assertSum(MAX, MAX, MAX, -MAX);
        assertSum(-INFINITY, -MAX, -MAX);
        assertSum(INFINITY, MAX, Math.ulp(MAX) / 2);
        assertSum(MAX, MAX, Math.ulp(MAX) / 2, -Double.MIN_VALUE);
        assertSum(Math.nextDown(Double.MIN_NORMAL), Double.MIN_NORMAL, -Double.MIN_VALUE);
        assertSum(INFINITY, INFINITY, -MAX, -MAX);
        assertSum(Double.NaN, INFINITY, 1, -INFINITY);
        assertSum(Double.NaN, 1, Double.NaN);
    }

    @Test
    void tiesGoToEvenUnlessTheSmallestDoubleBreaksThem() {
        assertSum(1, 1, 0x1p-53);
        assertSum(1 + 0x1p-51, 1 + 0x1p-52, 0x1p-53);
        assertSum(1 + 0x1p-52, 1, 0x1p-53, Double.MIN_VALUE);
        assertSum(-1 - 0x1p-52, -1 - 0x1p-52, -0x1p-53, Double.MIN_VALUE);
    }

    @Test
    void equalsBigDecimalAtEveryMagnitudeAndSpread() {
        Random random = new Random(15);
        for (int trial = 0; trial < 400; trial++) {
            int spread = 1 << random.nextInt(12);
            int lowest = trial % 3 == 0 ? -1074 : trial % 3 == 1 ? 1024 - spread : random.nextInt(-1074, 1025 - spread);
            double[] values = new double[random.nextInt(trial % 20 == 0 ? 3000 : 40)];
            Arrays.setAll(
                    values,
                    i -> i > 0 && random.nextInt(3) == 0
                            ? -values[i - 1]
                            : Math.scalb(random.nextDouble(-1, 2), lowest + random.nextInt(spread)));
            assertSum(exact(values), values);
        }
    }

    @Test
    void millionsOfTheLargestDigitsLoseNoCarry() {
        double[] values = new double[3_000_001];
        for (double value : new double[] {Math.nextDown(2.0), -Math.nextDown(0x1p31)}) {
            Arrays.fill(values, value);
            assertSum(
                    new BigDecimal(value)
                            .multiply(BigDecimal.valueOf(values.length))
                            .doubleValue(),
                    values);
        }
    }

    @Test
    void productsAreRoundedFirstAndTheTotalIgnoresHowTheyAreSpread() {
        Random random = new Random(3);
        double[] a = DoubleStream.generate(() -> Math.scalb(random.nextGaussian(), random.nextInt(60)))
                .limit(5003)
                .toArray();
        double[] b = random.doubles(a.length).toArray();
        double expected =
                exact(IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).toArray());
        onTeams(team -> {
            Partition blocks = Partition.blocks(team, a.length);
            ExactSum sum = new ExactSum().addProducts(a, b, (int) blocks.start(), blocks.count());
            double own = sum.value();
            assertThat(sum.total(team)).isEqualTo(expected);
            assertThat(sum.value()).isEqualTo(own);
            assertThat(sum.add(team.myPe() == 0 ? -INFINITY : 0).total(team)).isEqualTo(-INFINITY);
        });
        assertThatIndexOutOfBoundsException().isThrownBy(() -> new ExactSum().addProducts(a, new double[3], 1, 3));
    }
}
