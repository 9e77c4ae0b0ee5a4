package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.mca.LaunchSettings;
import io.jshmem.mca.Mca;
import io.jshmem.shaded.config.Config;
import io.jshmem.shaded.config.ConfigFactory;
import io.jshmem.shaded.config.ConfigParseOptions;
import io.jshmem.shaded.config.ConfigSyntax;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InfoReportTest {
    private static final String ODD = "/a \"b\"\\%s\n\u001b[2Jü";

    private Mca mca;

    @BeforeEach
    void load(@TempDir Path folder) throws IOException {
        // The include list keeps native libraries out of this JVM.
        Path config = Files.writeString(folder.resolve("site.conf"), """
                spml = sm
                sshmem = mmap
                smsc = none
                bootstrap = local
                spml.absent.priority = 1
                """);
        mca = LaunchSettings.load(
                List.of(Map.entry("spml_sm_priority", "7"), Map.entry("runtime_profile", ODD)),
                config,
                Map.of(),
                Map.of(),
                getClass().getClassLoader());
    }

    @Test
    void theShortReportHasComponentsChangesAndWarnings() {
        assertThat(InfoReport.render(mca, false, false))
                .containsPattern("(?m)^spml +sm +7  usable")
                .containsPattern("(?m)^bootstrap +local +\\d+  not usable: \\S")
                .containsPattern("(?m)^bootstrap +singleton +-  passed over: left out by .*site.conf:4")
                .containsPattern("spml.sm.priority = 7\n +from --mca; the default is 100\n")
                .containsPattern("Warning: .*\"absent\".*site.conf:5")
                .doesNotContain("runtime.grace-period", "\u001b");
    }

    @Test
    void theFullReportGivesEverySettingWithSourceAndDescription() {
        String report = InfoReport.render(mca, true, false);
        assertThat(report).containsPattern("runtime.grace-period = \\S+\n +default, from \\S*reference.conf:\\d+\n");
        assertThat(mca.allSettings()).hasSizeGreaterThan(10).allSatisfy(setting -> {
            assertThat(setting.description()).as(setting.key()).isNotEmpty();
            assertThat(report.replaceAll("\n +", " ")).contains(setting.key() + " = ", setting.description());
        });
    }

    @Test
    void theJsonReportParsesAndKeepsOddText() {
        Config report = ConfigFactory.parseString(
                InfoReport.render(mca, true, true),
                ConfigParseOptions.defaults().setSyntax(ConfigSyntax.JSON));
        assertThat(report.getConfigList("settings"))
                .hasSameSizeAs(mca.allSettings())
                .filteredOn(setting -> setting.getString("key").equals("runtime.profile"))
                .singleElement()
                .returns(ODD, setting -> setting.getString("value"))
                .returns("--mca", setting -> setting.getString("source"));
        assertThat(report.getConfigList("components"))
                .filteredOn(component -> component.getString("name").equals("sm"))
                .singleElement()
                .returns(7, component -> component.getInt("priority"))
                .returns(true, component -> component.getBoolean("usable"));
        assertThat(report.getStringList("warnings")).hasSize(1);
    }
}
