package io.jshmem.launcher;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** The end of the command line of {@code run} and {@code exec}. */
final class ProgramWords {
    @Parameters(index = "0", paramLabel = "PROGRAM", description = "A .java file, a jar, or a class name with -cp.")
    String program = "";

    @Parameters(index = "1..*", paramLabel = "ARGS", description = "The program's arguments.")
    List<String> arguments = new ArrayList<>();

    PeCommand command(JobOptions options) throws IOException {
        return new PeCommand(options, UserProgram.resolve(program, options), arguments);
    }
}
