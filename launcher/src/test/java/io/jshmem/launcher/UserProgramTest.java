package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

@Tag("slow")
class UserProgramTest {
    private static final String CACHE = "jshmem.internal.cache";

    @TempDir
    Path folder;

    @BeforeEach
    void useAnEmptyCache() {
        System.setProperty(CACHE, folder.resolve("cache").toString());
    }

    @AfterEach
    void forgetIt() {
        System.clearProperty(CACHE);
    }

    @Test
    void aCompactSourceIsCompiledOnceAndAgainWhenAFileThatItUsesChanges() throws IOException {
        Path main = write("App.java", "import io.jshmem.*;\r\nvoid main() { IO.println(Helper.N); }\r\n");
        Path helper = write("Helper.java", "class Helper { static final int N = 1; }");
        write("Unrelated.java", "does not compile");

        UserProgram first = resolve(main);
        assertThat(first.mainClass()).isEqualTo("App");
        assertThat(resolve(main)).isEqualTo(first);

        FileTime time = Files.getLastModifiedTime(helper);
        Files.setLastModifiedTime(write("Helper.java", "class Helper { static final int N = 2; }"), time);
        assertThat(resolve(main)).isNotEqualTo(first);
        assertThat(first.classPath().getFirst().resolve("App.class"))
                .as("kept for a job that still runs")
                .exists();
    }

    @Test
    void aChangedClassOnTheClassPathCompilesItAgain() throws IOException {
        Path classes = Files.createDirectory(folder.resolve("classes"));
        Path main = write("App.java", "void main() { IO.println(Limits.N); }");
        UserProgram[] programs = new UserProgram[2];
        for (int n = 0; n < 2; n++) {
            UserProgram limits = resolve(write("lib/Limits.java", "class Limits { static final int N = " + n + "; }"));
            Files.write(
                    classes.resolve("Limits.class"),
                    Files.readAllBytes(limits.classPath().getFirst().resolve("Limits.class")));
            programs[n] = resolve(main, "-cp", classes.toString());
        }

        assertThat(programs[1]).isNotEqualTo(programs[0]);
    }

    @Test
    void aPackagedSourceFindsItsTreeAndMayHaveAnyName() throws IOException {
        write("src/a/util/Tool.java", "package a.util; public class Tool {}");
        Path main = write("src/a/b/try-this.java", """
                package a.b;
                record Point(a.util.Tool tool) {}
                public class Solver { public static void main(String[] args) {} }
                """);

        assertThat(resolve(main).mainClass()).isEqualTo("a.b.Solver");
    }

    @Test
    void aByteOrderMarkChangesNothing() throws IOException {
        assertThat(resolve(write("App.java", "\uFEFFpackage p; class App { void main() {} }"))
                        .mainClass())
                .isEqualTo("p.App");
    }

    @Test
    void theVectorApiCompilesWhenThePesGetIt() throws IOException {
        Path main = write("App.java", "void main() { IO.println(jdk.incubator.vector.IntVector.SPECIES_128); }");

        assertThat(resolve(main, "-J--add-modules=jdk.incubator.vector").mainClass())
                .isEqualTo("App");
    }

    @Test
    void aSourceThatDoesNotCompileGivesTheCompilersMessage() throws IOException {
        Path main = write("App.java", "void main() {\n  int i = \"text\";\n}");

        assertThatThrownBy(() -> resolve(main))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("App.java:2: error: incompatible types");
        assertThatThrownBy(() -> resolve(write("Empty.java", ""))).hasMessageContaining("declares no class");
    }

    @Test
    void aJarNamesItsMainClass() throws IOException {
        Path jar = folder.resolve("app.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        assertThatThrownBy(() -> resolve(jar)).hasMessageContaining("names no Main-Class");

        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, "a.Main");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        assertThat(resolve(jar).mainClass()).isEqualTo("a.Main");
        assertThat(resolve(jar).classPath()).containsExactly(jar);

        assertThatThrownBy(() -> resolve(write("cut.jar", "PK"))).hasMessageContaining("as a jar");
    }

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private static UserProgram resolve(Path file, String... options) throws IOException {
        return UserProgram.resolve(file.toString(), CommandLine.populateCommand(new JobOptions(), options));
    }
}
