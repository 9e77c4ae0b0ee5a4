package io.jshmem.launcher;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code jshmem} command. */
@Command(
        name = "jshmem",
        description = "OpenSHMEM for the JVM.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        subcommands = {
            RunCommand.class,
            ExecCommand.class,
            InfoCommand.class,
            BenchCommand.class,
            ClasspathCommand.class,
            CommandLine.HelpCommand.class
        })
public final class Main {
    private static final int USAGE = 2;

    private Main() {}

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        CommandLine line = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setParameterExceptionHandler(Main::refuse)
                .setExecutionExceptionHandler(Main::explain);
        // What follows PROGRAM is the program's.
        line.getSubcommands().forEach((name, command) -> command.setStopAtPositional(!name.equals("bench")));
        return line;
    }

    private static int refuse(ParameterException e, String[] args) {
        CommandLine line = e.getCommandLine();
        PrintWriter err = line.getErr();
        if (args.length == 0) {
            line.usage(err);
        } else {
            err.println("jshmem: " + e.getMessage());
            UnmatchedArgumentException.printSuggestions(e, err);
            err.println("See '" + line.getCommandSpec().qualifiedName() + " --help'.");
        }
        return USAGE;
    }

    private static int explain(Exception e, CommandLine line, ParseResult parsed) throws Exception {
        if (e instanceof SetupException || e instanceof IOException || e instanceof InvalidPathException) {
            line.getErr().println("jshmem: " + e.getMessage());
            return USAGE;
        }
        throw e;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "jshmem " + Main.class.getPackage().getImplementationVersion() + " on Java " + Runtime.version()
            };
        }
    }
}
