package io.jshmem.launcher;

import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The subcommands, as picocli parses and explains them. */
@Command(
        name = "jshmem",
        description = "OpenSHMEM for the JVM.",
        mixinStandardHelpOptions = true,
        versionProvider = Commands.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        subcommands = {
            RunCommand.class,
            ExecCommand.class,
            InfoCommand.class,
            CheckCommand.class,
            BenchCommand.class,
            ClasspathCommand.class,
            CommandLine.HelpCommand.class
        })
final class Commands {
    private Commands() {}

    static int execute(String[] args) {
        return commandLine().execute(args);
    }

    static CommandLine commandLine() {
        CommandLine line = new CommandLine(new Commands())
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setParameterExceptionHandler(Commands::refuse)
                .setExecutionExceptionHandler(Commands::explain);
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
        return Main.USAGE;
    }

    private static int explain(Exception e, CommandLine line, ParseResult parsed) throws Exception {
        return Main.explain(e, line.getErr());
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "jshmem " + Commands.class.getPackage().getImplementationVersion() + " on Java " + Runtime.version()
            };
        }
    }
}
