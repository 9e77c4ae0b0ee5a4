package io.jshmem.it;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.jshmem.testing.Checkout;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Holds the arrows between the modules. {@link PublicApiTest} holds package {@code io.jshmem}. */
@Tag("slow")
class ArchitectureTest {
    private static final List<String> COMPONENTS = List.of(
            "sshmem-mmap",
            "spml-sm",
            "spml-tcp",
            "spml-ucx",
            "spml-ofi",
            "mtl-psm",
            "smsc-cma",
            "smsc-knem",
            "bootstrap-pmi");
    private static final Set<String> COMPONENTS_MAY_USE = Set.of("framework-api", "os-linux", "spml-common");
    private static final Map<String, Set<String>> OTHERS_MAY_USE = Map.ofEntries(
            entry("framework-api", Set.of()),
            entry("os-linux", Set.of()),
            entry("tck", Set.of("framework-api")),
            entry("spml-common", Set.of("framework-api", "os-linux")),
            entry("memheap", Set.of("framework-api", "os-linux")),
            entry("runtime", Set.of("framework-api", "os-linux", "memheap")),
            entry("data", Set.of("runtime")),
            entry("bundle", Set.of()),
            entry("junit", Set.of("runtime")),
            entry("spark", Set.of("runtime")),
            entry("check", Set.of("runtime", "framework-api", "os-linux")),
            entry("benchmarks", Set.of("runtime", "framework-api", "os-linux", "memheap")),
            entry("launcher", Set.of("runtime", "framework-api", "os-linux", "benchmarks")),
            entry("examples", Set.of("runtime", "data")),
            entry("test-support", Set.of()),
            entry("integration-tests", Set.of()));

    private static final List<String> FLOORS =
            List.of("profile|codec", "progress", "link", "rma", "team", "memory", "collective|lock|message", "startup");

    private static List<String> modules;
    private static JavaClasses product;

    @BeforeAll
    static void importEveryModulesMainCode() throws IOException {
        modules = Pattern.compile("<module>(.*)</module>")
                .matcher(Files.readString(Checkout.root().resolve("pom.xml")).split("<profiles>", 2)[0])
                .results()
                .map(found -> found.group(1))
                // It holds other projects' code.
                .filter(module -> !module.equals("shaded"))
                .toList();
        product = new ClassFileImporter()
                .importPaths(modules.stream().map(ArchitectureTest::classesOf).toList());
    }

    @Test
    void everyModuleHasItsArrowsListedAndItsCodeIsSeen() {
        assertThat(modules).allMatch(module -> COMPONENTS.contains(module) || OTHERS_MAY_USE.containsKey(module));
        assertThat(product.stream().map(ArchitectureTest::moduleOf).distinct())
                .contains("framework-api", "os-linux", "memheap", "runtime", "launcher", "spml-sm");
    }

    @Test
    void modulesUseOnlyWhatTheirArrowsPointAt() {
        assertThat(product.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> product.contain(use.getTargetClass().getName()))
                        .filter(use -> !mayUse(moduleOf(use.getOriginClass()), moduleOf(use.getTargetClass()))))
                .isEmpty();
    }

    /** Any layer may name the public exceptions and enums, and the released spi packages stay as they are. */
    @Test
    void noPackagesFormACycle() {
        slices().matching("io.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(alwaysTrue(), describe("a public exception or enum", ArchitectureTest::isOpenToAll))
                .ignoreDependency(resideInAPackage("io.jshmem.spi.."), resideInAPackage("io.jshmem.spi.."))
                .check(product);
    }

    @Test
    void eachLayerOfTheRuntimeUsesOnlyThoseBelowIt() {
        assertThat(product.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> floorOf(use.getOriginClass()) >= 0 && !isOpenToAll(use.getTargetClass()))
                        .filter(use -> floorOf(use.getTargetClass()) >= floorOf(use.getOriginClass()))
                        .filter(use -> !use.getTargetClass()
                                .getPackageName()
                                .equals(use.getOriginClass().getPackageName())))
                .isEmpty();
    }

    @Test
    void dataUsesTheExportedApiAlone() {
        noClasses()
                .that()
                .resideInAPackage("io.jshmem.data..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.jshmem.runtime..")
                .check(product);
    }

    /**
     * Below 64 bytes this form is a loop in Java, and on JDK 25.0.3 its optimised code has left words of a ballot uncopied.
     * The form with layouts calls the JVM's own routine at every length.
     */
    @Test
    void segmentsAreCopiedByTheFormWithLayouts() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.jshmem.tck..", "io.jshmem.bench..")
                .should()
                .callMethod(
                        MemorySegment.class,
                        "copy",
                        MemorySegment.class,
                        long.class,
                        MemorySegment.class,
                        long.class,
                        long.class)
                .orShould()
                .callMethod(MemorySegment.class, "copyFrom", MemorySegment.class)
                .check(product);
    }

    @Test
    void theRuntimeDoesNotNameTheAllocator() {
        noClasses()
                .that()
                .resideInAnyPackage("io.jshmem", "io.jshmem.runtime..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.jshmem.memheap.bestfit")
                .check(product);
    }

    @Test
    void nativeCodeIsReachedThroughTheForeignFunctionApiAlone() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..jmh_generated..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("sun..", "jdk.internal..")
                .check(product);
        noMethods().should().haveModifier(JavaModifier.NATIVE).check(product);
    }

    @ParameterizedTest
    @FieldSource("COMPONENTS")
    void aComponentProvidesAServiceAndExportsNothing(String module) throws IOException {
        assumeTrue(Files.exists(Checkout.root().resolve(module).resolve("src/main")), module + " has no code");
        byte[] moduleInfo = Files.readAllBytes(classesOf(module).resolve("module-info.class"));
        ModuleDescriptor descriptor = ModuleDescriptor.read(ByteBuffer.wrap(moduleInfo));
        assertThat(descriptor.exports()).isEmpty();
        assertThat(descriptor.provides())
                .isNotEmpty()
                .allSatisfy(service -> assertThat(classesOf(module).resolve("META-INF/services/" + service.service()))
                        .content()
                        .contains(service.providers()));
    }

    private static boolean isOpenToAll(JavaClass type) {
        return type.getPackageName().equals("io.jshmem") && (type.isEnum() || type.isAssignableTo(Throwable.class));
    }

    /** The place of a class's package in {@link #FLOORS}, or -1. */
    private static int floorOf(JavaClass type) {
        if (type.getPackageName().equals("io.jshmem")) {
            return FLOORS.size();
        }
        return IntStream.range(0, FLOORS.size())
                .filter(floor -> type.getPackageName().matches("io.jshmem.runtime.(" + FLOORS.get(floor) + ")"))
                .findFirst()
                .orElse(-1);
    }

    private static boolean mayUse(String user, String used) {
        return user.equals(used)
                || OTHERS_MAY_USE.getOrDefault(user, COMPONENTS_MAY_USE).contains(used);
    }

    private static Path classesOf(String module) {
        return Checkout.root().resolve(module).resolve("target/classes");
    }

    private static String moduleOf(JavaClass type) {
        Path file = Path.of(type.getSource().orElseThrow().getUri());
        return Checkout.root().relativize(file).getName(0).toString();
    }
}
