package io.jshmem.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.bench.compare.Results.Row;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xml.sax.InputSource;

class CompareTest {
    private final Results results = new Results();

    @Test
    void theRatioIsTheMedianOfThePairsAndNotTheRatioOfTheMedians() {
        results.add(new Sample("get", 10, "ns"), new Sample("get", 5, "ns"));
        results.add(new Sample("get", 30, "ns"), new Sample("get", 10, "ns"));
        results.add(new Sample("get", 20, "ns"), new Sample("get", 2, "ns"));

        assertThat(results.rows()).containsExactly(new Row("get", 3, 2, 10, 5, 20, "ns"));
        assertThat(results.table()).containsPattern("get +3.00 +2.00 - 10.0 +5.00 +20.0 +ns");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aboveOneIsFasterForTimesAndRatesWhicheverSideStarts(boolean peerFirst) {
        new Contest.Suite(
                        shell("echo 'get 8.0 ns # 1 9'; echo 'bw 8.0 GB/s # 1 9'"),
                        shell("echo 'get 2.0 ns # 1 9'; echo 'bw 2.0 GB/s # 1 9'"))
                .round(peerFirst, results);
        new Contest.WholeProgram("sort", program(30, "x"), program(10, "x")).round(peerFirst, results);

        assertThat(results.rows()).map(Row::name).containsExactly("get", "bw", "sort", "sort_total");
        assertThat(results.rows()).map(Row::ratio).startsWith(4.0, 0.25, 3.0);
    }

    @Test
    void aKernelAndTheRestAreComparedApart() {
        String format = "echo 'Work in %d ms, with %d ms in the kernel'; echo 'Verified: x'";
        new Contest.WholeProgram("p", shell(format.formatted(30, 10)), shell(format.formatted(25, 20)))
                .round(true, results);

        assertThat(results.rows()).map(Row::name).containsExactly("p", "p_total", "p_kernel", "p_rest");
        assertThat(results.rows()).map(Row::ratio).startsWith(1.2).endsWith(0.5, 4.0);
    }

    @Test
    void aJobStandsStillBetweenItsSamples(@TempDir Path folder) throws Exception {
        Path pid = folder.resolve("pid");
        String pe = "echo $$ >\"$0\"; echo 'a 1 ns # 1 1'; exec sleep 100";
        try (Job job = new Job(List.of("sh", "-c", "sh -c \"$1\" \"$0\"; true", pid.toString(), pe))) {
            assertThat(job.nextSample()).contains(new Sample("a", 1, "ns"));
            Path status = Path.of("/proc", Files.readString(pid).strip(), "status");
            for (int i = 0; i < 500 && !Files.readString(status).contains("(stopped)"); i++) {
                Thread.sleep(10);
            }
            assertThat(status).content().contains("(stopped)");
        }
    }

    @Test
    void sidesThatFailOrDisagreeGiveNoFigures() {
        List<String> get = shell("echo 'get 8.0 ns # 1 9'");
        assertThatThrownBy(() -> new Contest.Suite(get, shell("exit 3")).round(true, results))
                .hasMessageContaining("ended with status 3");
        assertThatThrownBy(() -> new Contest.Suite(get, shell("true")).round(true, results))
                .hasMessage("only one side ran get");
        assertThatThrownBy(() -> new Contest.Suite(get, shell("echo 'put 1 ns # 1 1'")).round(true, results))
                .hasMessageContaining("out of step");
        assertThatThrownBy(() -> new Contest.WholeProgram("p", program(1, "x"), program(1, "y")).round(true, results))
                .hasMessageContaining("two answers");
        assertThatThrownBy(() -> new Contest.WholeCommand("c", shell("echo a"), shell("echo b")).round(true, results))
                .hasMessageContaining("two answers");
        assertThat(results.rows()).isEmpty();
    }

    @Test
    void thePesOfAWholeCommandMayPrintInAnyOrder() {
        new Contest.WholeCommand("hello", shell("echo a; echo b"), shell("echo b; echo a")).round(true, results);

        assertThat(results.rows()).map(Row::name).containsExactly("hello");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 1                    | -n takes a whole number of 2 or more, not 1
            --rounds x              | --rounds takes a whole number of 1 or more, not x
            --mca spml              | --mca lacks a value
            --round 3               | unknown option --round
            """)
    void aBadCommandLineIsExplained(String line, String message) {
        assertThatThrownBy(() -> Options.parse(List.of(line.split(" "))))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    @Test
    void theChartGivesTwiceAndHalfTheSpeedEqualBarsOnEitherSide() throws Exception {
        String svg = new Chart("""
                # A page

                | Program | Ratio | Range | jshmem | Peer |
                |---|--:|--:|--:|--:|
                | `b<&` | 2 | 1-9 | 1 s | 2 s |
                | a | 0.5 | 0.4-0.6 | 2 s | 1 s |

                | Another | table |
                """).svg();

        assertThat(query(svg, "//*[@class='name'][1]")).isEqualTo("b<&");
        assertThat(query(svg, "//*[@class='faster']/@width"))
                .isNotEmpty()
                .isEqualTo(query(svg, "//*[@class='slower']/@width"));
        assertThat(query(svg, "//*[@class='faster']/@x")).isEqualTo(query(svg, "//*[@class='level']/@x1"));
        assertThat(query(svg, "//*[@class='slower']/@x < //*[@class='level']/@x1"))
                .isEqualTo("true");
    }

    private static String query(String xml, String path) throws Exception {
        return XPathFactory.newInstance().newXPath().evaluate(path, new InputSource(new StringReader(xml)));
    }

    private static List<String> program(int millis, String answer) {
        return shell("echo 'Work in " + millis + " ms'; echo 'Verified: " + answer + "'");
    }

    private static List<String> shell(String script) {
        return List.of("sh", "-c", script);
    }
}
