package io.jshmem.launcher;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "info", description = "List the components, their priorities, and why each is usable or not.")
final class InfoCommand implements Callable<Integer> {
    @Option(
            names = {"-a", "--all"},
            description = "Also list every setting, with its value, source and description.")
    private boolean all;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Mixin
    private JobOptions options = new JobOptions();

    @Override
    public Integer call() throws IOException {
        System.out.print(InfoReport.render(options.load(options.extraClassPath(List.of())), all, json));
        return 0;
    }
}
