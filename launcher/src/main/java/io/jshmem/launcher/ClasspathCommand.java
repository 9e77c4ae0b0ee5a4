package io.jshmem.launcher;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "classpath", description = "Print the class path for javac and IDEs.")
final class ClasspathCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        System.out.println(ClassPaths.join(Installation.library(), Installation.components()));
        return 0;
    }
}
