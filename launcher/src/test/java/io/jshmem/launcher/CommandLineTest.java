package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

@Tag("slow")
class CommandLineTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            run                                    | Missing required parameter: 'PROGRAM'
            run -n 0 App                           | 1 to 1024 PEs
            run -n 1025 App                        | 1 to 1024 PEs
            run -n four App                        | 'four' is not an int
            run --timeout soon App                 | Write 500ms, 90s
            run -n 2 --debug 2 App                 | the PEs are 0 to 1
            run -n 2 --debug 1:70000 App           | the ports 0 to 65535
            run --debug App                        | Missing required parameter
            run --debug one App                    | Write --debug 1
            run -n 2 -J-agentlib:jdwp=server=y,address=*:5005 App | put {pe} into the port
            exec --timeout soon App                | Write 500ms, 90s
            run --tag-outptu App                   | --tag-output
            exec --tag-output App                  | Unknown option: '--tag-output'
            run Missing.java                       | cannot read Missing.java: no such file
            run out/App.class                      | a class name with -cp
            run --components nowhere App           | --components nowhere is not a folder
            run --profile nowhere/report.html App  | cannot be written
            run --profile App.java argument        | would overwrite a program
            run --config nowhere.conf App          | nowhere.conf
            run -x =1 App                          | names no variable
            run --mca spml_sm_prority 1 App        | spml_sm_priority
            run --mca spml xyz App                 | sm
            bench --mca runtime_grace_period never | runtime.grace-period
            """)
    void aMistakeIsStatus2AndAMessage(String words, String message) {
        StringWriter err = new StringWriter();

        int status = Commands.commandLine().setErr(new PrintWriter(err)).execute(words.split(" ", -1));

        assertThat(err.toString()).startsWith("jshmem: ").contains(message).doesNotContain("\tat ");
        assertThat(status).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "exec", "info", "bench", "classpath"})
    void everyCommandHasHelp(String command) {
        StringWriter out = new StringWriter();

        int status = Commands.commandLine().setOut(new PrintWriter(out)).execute(command, "--help");

        assertThat(out.toString()).startsWith("Usage: jshmem " + command);
        assertThat(status).isZero();
    }

    @ParameterizedTest
    @CsvSource({"--check-ordering, on", "--check-ordering=42, 42", "--check-ordering 42, 42"})
    void theSeedIsOptionalAndNeverTheProgram(String option, String seed) {
        ParseResult run = Commands.commandLine()
                .parseArgs(("run " + option + " App 7").split(" ", -1))
                .subcommand();

        assertThat(run.matchedOptionValue("--check-ordering", "")).isEqualTo(seed);
        assertThat(run.matchedPositionalValue(0, "")).isEqualTo("App");
    }

    @Test
    void theShortCutReadsALineAsPicocliDoesOrLeavesIt() {
        String phrases = "-n,-np 2,-n 30,-n 0,-cp,-cp lib,--class-path a:b,App,App,2,--,--help,,@a,--mca,--mca a b,"
                + "-mca a=1 ^b,-x,-x A=1,-J,-J-Xmx1g,-J -Da=b,-J-D=,-J-ea,-J--add-opens=a/b=c,-J --enable-preview,-J-cp,"
                + "-J=-Xa,--config a,--profile b,--components c,--timeout,--timeout 5s,--tag-output,true,--output-dir d,"
                + "\"q\",run,help,-J-agentlib:a=b,-J-verbose:gc,-J-da";
        List<String> vocabulary = List.of(phrases.split(",", -1));
        Random random = new Random(1);
        CommandLine picocli = Commands.commandLine();
        int taken = 0;
        for (int round = 0; round < 3000; round++) {
            List<String> words = new ArrayList<>(List.of(random.nextBoolean() ? "run" : "exec"));
            random.ints(random.nextInt(8), 0, vocabulary.size())
                    .forEach(i -> words.addAll(List.of(vocabulary.get(i).split(" ", -1))));
            Object quick = QuickParser.parse(words).orElse(null);
            if (quick != null) {
                taken++;
                ParseResult slow =
                        picocli.parseArgs(words.toArray(String[]::new)).subcommand();
                assertThat(quick)
                        .as("%s", words)
                        .usingRecursiveComparison()
                        .isEqualTo(slow.commandSpec().userObject());
            }
        }
        assertThat(taken).isGreaterThan(500);
        assertThat(QuickParser.parse(List.of("exec", "-J-Xmx4g", "--mca", "spml", "sm", "App")))
                .isPresent();
    }

    @ParameterizedTest
    @CsvSource({"90, PT90S", "500ms, PT0.5S", "1.5m, PT90S", "2 h, PT2H", "1d, PT24H", "0.0001s, PT0.001S"})
    void durations(String text, Duration expected) {
        assertThat(new TimeoutOption.DurationConverter().convert(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "OMPI_COMM_WORLD_LOCAL_SIZE, 16, 16",
        "MPI_LOCALNRANKS, 3, 3",
        "SLURM_STEP_TASKS_PER_NODE, '4(x20),6', 6"
    })
    void theOuterLauncherSaysHowManyPesShareANode(String variable, String value, int pes) {
        assertThat(new OuterLauncher(Map.of(variable, value)).pesOnThisNode()).isEqualTo(pes);
    }

    @Test
    void aBatchScriptIsNoPe() {
        assertThat(new OuterLauncher(Map.of("SLURM_PROCID", "0", "SLURM_NTASKS", "8")).isPresent())
                .isFalse();
        assertThat(new OuterLauncher(Map.of("SLURM_STEP_NUM_TASKS", "8")).isPresent())
                .isTrue();
        assertThat(new OuterLauncher(Map.of("PMIX_RANK", "0")).isPresent()).isTrue();
    }
}
