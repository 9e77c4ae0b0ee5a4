package io.jshmem.mca;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class ComponentChoiceTest {
    private static final AtomicInteger PROBES = new AtomicInteger();

    private Site site;

    public static final class Namesake extends Site.Stub {
        public Namesake() {
            super("sm");
        }
    }

    public static final class Misnamed extends Site.Stub {
        public Misnamed() {
            super("my_net");
        }
    }

    public static final class Future extends Site.Stub {
        public Future() {
            super("future");
        }

        @Override
        public int interfaceVersion() {
            return 99;
        }
    }

    public static final class Throwing extends Site.Stub {
        public Throwing() {
            super("throwing");
            throw new IllegalStateException("no licence");
        }
    }

    public static final class Native extends Site.Stub {
        public Native() {
            super("native");
        }

        @Override
        public Probe probe(Settings settings) {
            PROBES.incrementAndGet();
            throw new UnsatisfiedLinkError("no libnet.so");
        }
    }

    public interface Dependency {}

    public static final class Dependent extends Site.Stub implements Dependency {
        public Dependent() {
            super("dependent");
        }
    }

    /** As if the jar that holds Dependency were not installed. */
    private static final class WithoutDependency extends ClassLoader {
        WithoutDependency() {
            super(ComponentChoiceTest.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals(Dependency.class.getName())) {
                throw new ClassNotFoundException(name);
            }
            if (!name.equals(Dependent.class.getName())) {
                return super.loadClass(name, resolve);
            }
            try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    @BeforeEach
    void install(@TempDir Path folder) {
        site = new Site(folder);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|sm psm ucx|false",
                "ucx,sm|sm ucx|true",
                "UCX , psm,|psm ucx|true",
                "^ucx|sm psm|false",
                "^ucx,sm|psm|false",
                "^ucx,^sm|psm|false",
                "none|''|false"
            })
    void aListAdmitsAndPriorityOrders(String select, String expected, boolean requested) {
        Mca mca = site.mca("spml", select).load();
        List<String> admitted = site.transports();
        assertThat(String.join(" ", admitted)).isEqualTo(expected);
        assertThat(mca.candidates(Framework.SPML)).allMatch(candidate -> candidate.requested() == requested);
        assertThat(mca.passedOver(Framework.SPML)).hasSize(3 - admitted.size()).allSatisfy((name, reason) -> {
            assertThat(admitted).doesNotContain(name);
            assertThat(reason).isEqualTo("left out by spml.select = \"" + select + "\" (from --mca)");
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "uxc|no spml component \"uxc\". Installed, nearest first: ucx,",
                "^psm2|no spml component \"psm2\". Installed, nearest first: psm,",
                "sm,^ucx|either includes or excludes",
                "sm,none|none stands alone",
                "^|names no component",
                ",|names no component"
            })
    void aBadListIsRefused(String select, String problem) {
        assertThat(site.mca("spml", select).refusal()).contains("(from --mca)", problem);
    }

    @Test
    void twoComponentsCannotShareAName() {
        assertThat(site.installFirst(Namesake.class).refusal())
                .contains("named sm", Namesake.class.getName(), Site.Sm.class.getName(), "test-classes");
    }

    @Test
    void brokenComponentsArePassedOverWithTheirReasons() {
        site.parent(new WithoutDependency())
                .installFirst("no.such.Provider", Dependent.class, Throwing.class, Future.class, Misnamed.class);
        assertThat(site.transports()).containsExactly("sm", "psm", "ucx");
        var reasons = site.load().passedOver(Framework.SPML);
        assertThat(reasons).hasSize(5);
        assertThat(reasons.get("no.such.Provider")).contains("not found");
        assertThat(reasons.get(Dependent.class.getName())).contains(Dependency.class.getName() + " is missing");
        assertThat(reasons.get(Throwing.class.getName())).contains("no licence");
        assertThat(reasons.get("future")).contains("interface version 99");
        assertThat(reasons.get(Misnamed.class.getName())).contains("\"my_net\"", "lower-case letters and digits");
    }

    @Test
    void aBrokenComponentThatWasAskedForIsAnError() {
        site.installFirst(Future.class, Throwing.class);
        assertThat(site.mca("spml", "^future").transports()).hasSize(3);
        assertThat(site.mca("spml", "sm,future").refusal()).contains("future cannot be used", "interface version 99");
        assertThat(site.mca("spml", "throwing").refusal()).contains(Throwing.class.getName(), "no licence");
    }

    @Test
    void aComponentWithoutAPriorityGetsTenAndCanBeRaised() {
        site.installFirst(Native.class);
        assertThat(site.load().candidates(Framework.SPML).getLast().priority()).isEqualTo(10);
        assertThat(site.mca("spml_native_priority", "101").transports()).startsWith("native");
    }

    @Test
    void aProbeRunsOnceOnDemandAndNeverThrows() {
        PROBES.set(0);
        Candidate<?> candidate = site.installFirst(Native.class)
                .load()
                .candidates(Framework.SPML)
                .getLast();
        assertThat(PROBES).hasValue(0);
        assertThat(candidate.probe()).isEqualTo(Probe.unusable("java.lang.UnsatisfiedLinkError: no libnet.so"));
        assertThat(candidate.probe().usable()).isFalse();
        assertThat(PROBES).hasValue(1);
    }
}
