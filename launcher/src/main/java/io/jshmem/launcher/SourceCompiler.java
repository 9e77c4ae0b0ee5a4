package io.jshmem.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles a source file as {@code java Program.java} would, with the files beside it that it uses. */
final class SourceCompiler {
    /** The inputs are the sources that were read, and the loose class files that may have been. */
    record Result(String mainClass, List<String> inputs, ClassFiles classes) {}

    private final Set<String> inputs = new LinkedHashSet<>();
    private final ClassFiles classes = new ClassFiles();

    private SourceCompiler() {}

    /** Takes over those JVM options that change what compiles. */
    static List<String> options(String classPath, List<String> jvmOptions) {
        List<String> options =
                new ArrayList<>(List.of("-g", "-proc:none", "-nowarn", "-Xprefer:source", "-cp", classPath));
        for (int i = 0; i < jvmOptions.size(); i++) {
            String option = jvmOptions.get(i);
            if (option.startsWith("--add-modules=") || option.startsWith("--add-exports=")) {
                options.add(option);
            } else if (option.matches("--add-(modules|exports)") && i + 1 < jvmOptions.size()) {
                options.add(option + "=" + jvmOptions.get(i + 1));
            } else if (option.equals("--enable-preview")) {
                options.addAll(List.of(
                        option, "-source", Integer.toString(Runtime.version().feature())));
            }
        }
        return options;
    }

    static Result compile(Path source, List<String> options) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        if (javac == null) {
            throw new SetupException("a .java PROGRAM needs a JDK, and this Java has no compiler");
        }
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
            return new SourceCompiler().run(javac, files, source, options);
        } catch (IllegalArgumentException e) {
            throw new SetupException("cannot compile " + source + ": " + e.getMessage(), e);
        }
    }

    private Result run(JavaCompiler javac, StandardJavaFileManager files, Path source, List<String> options)
            throws IOException {
        List<JavaFileObject> program =
                List.of(lenient(files.getJavaFileObjects(source).iterator().next()));
        JavacTask glance = (JavacTask) javac.getTask(null, files, _ -> {}, options, null, program);
        CompilationUnitTree unit = glance.parse().iterator().next();
        String packageName =
                unit.getPackageName() == null ? "" : unit.getPackageName().toString();
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(sourceRoot(source, packageName)));

        StringWriter messages = new StringWriter();
        JavacTask task = (JavacTask) javac.getTask(messages, watching(files), null, options, null, program);
        task.addTaskListener(new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
                if (event.getKind() == TaskEvent.Kind.PARSE) {
                    addInput(event.getSourceFile().toUri());
                }
            }
        });
        if (!task.call()) {
            throw new SetupException(
                    "cannot compile " + source + "\n" + messages.toString().stripTrailing());
        }
        return new Result(
                (packageName.isEmpty() ? "" : packageName + ".") + mainClass(unit, source),
                List.copyOf(inputs),
                classes);
    }

    private static Path sourceRoot(Path source, String packageName) {
        Path folder = source.normalize().resolveSibling("");
        Path packageFolder = Path.of(packageName.replace('.', '/'));
        return packageName.isEmpty() || !folder.endsWith(packageFolder)
                ? folder
                : folder.resolve("../".repeat(packageFolder.getNameCount())).normalize();
    }

    /** The first class that declares a main method, or else the first, which may inherit one. */
    private static String mainClass(CompilationUnitTree unit, Path source) {
        List<ClassTree> classes = unit.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .map(ClassTree.class::cast)
                .toList();
        return classes.stream()
                .filter(type -> type.getMembers().stream()
                        .anyMatch(member -> member instanceof MethodTree method
                                && method.getName().contentEquals("main")))
                .findFirst()
                .or(() -> classes.stream().findFirst())
                .orElseThrow(() -> new SetupException(source + " declares no class and no main method"))
                .getSimpleName()
                .toString();
    }

    /** A public class in the program's file need not be named after it, and the file may start with a byte-order mark. */
    private static JavaFileObject lenient(JavaFileObject file) {
        return new ForwardingJavaFileObject<>(file) {
            @Override
            public boolean isNameCompatible(String simpleName, Kind kind) {
                return !simpleName.endsWith("-info");
            }

            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
                return super.getCharContent(ignoreEncodingErrors).toString().replaceFirst("^\uFEFF", "");
            }
        };
    }

    private ForwardingJavaFileManager<StandardJavaFileManager> watching(StandardJavaFileManager files) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
                return classes.add(className);
            }

            @Override
            public String inferBinaryName(Location location, JavaFileObject file) {
                if (location == StandardLocation.CLASS_PATH) {
                    addInput(file.toUri());
                }
                return super.inferBinaryName(location, file);
            }
        };
    }

    private void addInput(URI file) {
        if ("file".equals(file.getScheme())) {
            inputs.add(Path.of(file).toString());
        }
    }
}
