package io.jshmem.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.Settings;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesTest {
    @TempDir
    Path folder;

    private Site site;

    @BeforeEach
    void install() {
        site = new Site(folder);
    }

    @Test
    void eachLevelOutranksAllBelowIt() {
        assertHeap("64M", folder + "/reference.conf:13");
        site.write("application.conf", "\njshmem.memheap.size = 1M");
        assertHeap("1M", folder + "/application.conf:2");
        site.config("memheap_size = 2M");
        assertHeap("2M", folder + "/site.conf:1");
        site.environment.put("SMA_SYMMETRIC_SIZE", "3M");
        assertHeap("3M", "the environment variable SMA_SYMMETRIC_SIZE");
        site.environment.put("SHMEM_SYMMETRIC_SIZE", "4M");
        assertHeap("4M", "the environment variable SHMEM_SYMMETRIC_SIZE");
        site.environment.put("JSHMEM_MCA_memheap_size", "5M");
        assertHeap("5M", "the environment variable JSHMEM_MCA_memheap_size");
        site.properties.put("jshmem.memheap.size", "6M");
        assertHeap("6M", "-Djshmem.memheap.size");
        site.mca("memheap.size", "9M").mca("memheap_size", "7M");
        assertHeap("7M", "--mca");
        assertThat(site.loadAsLauncher().allSettings()).isEqualTo(site.load().allSettings());
        site.builder.put("memheap.size", "8M");
        assertHeap("8M", "Builder.set");
    }

    private void assertHeap(String value, String source) {
        assertThat(site.setting("memheap.size"))
                .isEqualTo(new Setting("memheap.size", value, source, value.equals("64M"), "64M", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"memheap.max-size", "memheap_max_size", "MEMHEAP_MAX_SIZE", "jshmem.memheap.max_size"})
    void everySourceTakesEverySpelling(String key) {
        site.config(key + " = 1G");
        assertThat(site.setting("memheap.max-size").value()).isEqualTo("1G");
        site.environment.put("JSHMEM_MCA_" + key, "2G");
        assertThat(site.setting("memheap.max-size").value()).isEqualTo("2G");
        site.properties.put("jshmem." + key, "3G");
        assertThat(site.setting("memheap.max-size").value()).isEqualTo("3G");
        site.mca(key, "4G");
        assertThat(site.setting("memheap.max-size").value()).isEqualTo("4G");
        site.builder.put(key, "5G");
        assertThat(site.setting("memheap.max-size").value()).isEqualTo("5G");
    }

    @Test
    void aFrameworksListAndItsComponentsSettingsBothSurvive() {
        site.properties.putAll(Map.of("jshmem.spml", "sm,ucx", "jshmem.spml.ucx.priority", "200"));
        assertThat(site.transports()).containsExactly("ucx", "sm");
    }

    @Test
    void twoSpellingsInOneSourceMustAgree() {
        site.environment.putAll(Map.of("JSHMEM_MCA_spml", "sm", "JSHMEM_MCA_SPML_SELECT", "sm"));
        assertThat(site.transports()).containsExactly("sm");
        site.environment.put("JSHMEM_MCA_spml", "ucx");
        assertThat(site.refusal()).contains("JSHMEM_MCA_spml", "JSHMEM_MCA_SPML_SELECT", "\"sm\"", "\"ucx\"");
    }

    @Test
    void aValueReachesThePeUnchanged() {
        String odd = "/a b/c=d,${e}#\"ü\"";
        assertThat(site.mca("spml_ucx_library", odd).setting("spml.ucx.library").value())
                .isEqualTo(odd);
    }

    @Test
    void theLaunchersPropertiesAreNoSettings() {
        site.properties.put("jshmem.internal.socket", "x");
        assertThat(site.load().allSettings()).allMatch(Setting::isDefault);
    }

    @Test
    void loadReadsThisProcessAndTheContextClassLoader() {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(site.loader());
        System.setProperty("jshmem.spml_psm_priority", "200");
        try {
            assertThat(Mca.load(Map.of("spml", "^ucx")).candidates(Framework.SPML))
                    .extracting(Candidate::name)
                    .containsExactly("psm", "sm");
        } finally {
            System.clearProperty("jshmem.spml_psm_priority");
            thread.setContextClassLoader(before);
        }
    }

    @Test
    void descriptionsAreTheCommentsAboveTheDefaults() {
        site.config("# Mine.\nspml.sm.priority = 1");
        assertThat(site.setting("spml.sm.priority").description()).isEqualTo("How much sm is preferred.");
        assertThat(site.setting("spml.ucx.priority").description()).isEqualTo("How much ucx is preferred.");
    }

    @ParameterizedTest
    @CsvSource({
        "spml_sm_prority, Nearest: spml_sm_priority",
        "spml.sm.prioirty, Nearest: spml.sm.priority",
        "smpl, Nearest: spml",
        "max-size, Nearest: memheap.max-size",
        "spml_tcp_priority, no component \"spml.tcp\" is installed",
        "'', Unknown setting \"\""
    })
    void anUnknownKeyNamesTheNearest(String key, String expected) {
        assertThat(site.mca(key, "1").refusal()).contains("\"" + key + "\" (from --mca)", expected);
    }

    @ParameterizedTest
    @CsvSource({
        "spml.sm.priority, high, a whole number",
        "spml.sm.priority, 1.5, a whole number",
        "spml.sm.priority, 2147483648, a whole number",
        "spml.ucx.progress-thread, maybe, true",
        "spml.ucx.eager-limit, lots, a number",
        "memheap.size, 5s, a size",
        "memheap.size, -1, a size",
        "memheap.size, '', a size",
        "runtime.grace-period, 5G, a duration"
    })
    void aValueOfTheWrongTypeIsRefusedAtLoad(String key, String value, String expected) {
        assertThat(site.mca(key, value).refusal())
                .contains(key + " = \"" + value + "\" (from --mca): expected " + expected);
    }

    @Test
    void valuesAreReadByType() {
        Settings settings = site.mca("spml_ucx_eager_limit", "8K")
                .mca("spml_ucx_progress_thread", "0")
                .mca("spml_sm_priority", " -5 ")
                .mca("runtime_grace_period", "2")
                .load()
                .settings();
        assertThat(settings.getBytes("spml.ucx.eager-limit")).isEqualTo(8192);
        assertThat(settings.getBoolean("spml.ucx.progress-thread")).isFalse();
        assertThat(settings.getInt("spml.sm.priority", -5, -5)).isEqualTo(-5);
        assertThat(settings.getDuration("runtime.grace-period")).isEqualTo(Duration.ofSeconds(2));
        assertThat(settings.isDefault("memheap.size")).isTrue();
        assertThatThrownBy(() -> settings.getInt("spml.sm.priority", 0, 9))
                .hasMessage("Bad setting spml.sm.priority = \"-5\" (from --mca): expected a whole number from 0 to 9.");
        assertThatThrownBy(() -> settings.getBytes("memheap.max-size")).hasMessageContaining("expected a size");
    }

    @ParameterizedTest
    @CsvSource({"20m, 20971520", "3.1M, 3250586", ".5m, 524288", "20kk, 20480", "2Gigs, 2147483648", "0, 0"})
    void symmetricSizeFollowsTheSpecification(String text, long bytes) {
        site.environment.put("SHMEM_SYMMETRIC_SIZE", text);
        assertThat(site.load().settings().getBytes("memheap.size")).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1m", "m", "5x", "1,5G", "9000000T"})
    void aBadSymmetricSizeIsNamed(String text) {
        site.environment.put("SHMEM_SYMMETRIC_SIZE", text);
        assertThat(site.refusal()).contains("SHMEM_SYMMETRIC_SIZE=\"" + text + "\"", "expected a size");
    }

    @Test
    void lostDefaultsAreBlamedOnShading() {
        assertThatThrownBy(() -> site.load().settings().getString("sshmem.mmap.directory"))
                .hasMessageContainingAll("jshmem.sshmem.mmap.directory", "merge the reference.conf files");
        site.parent(new ClassLoader(getClass().getClassLoader()) {
            @Override
            public Enumeration<URL> getResources(String name) {
                return Collections.emptyEnumeration();
            }
        });
        assertThat(site.refusal()).contains("jshmem.bootstrap.select", "AppendingTransformer");
    }
}
