package io.jshmem.mca;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.shaded.config.ConfigFactory;
import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
    @TempDir
    Path folder;

    private Site site;

    @BeforeEach
    void install() {
        site = new Site(folder);
    }

    private Map<String, String> changed() {
        return site.load().allSettings().stream()
                .filter(setting -> !setting.isDefault())
                .collect(toMap(Setting::key, Setting::value));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jshmem {\n  spml.select = \"sm,ucx\"\n  spml.ucx.priority = 7\n}\n",
                "jshmem {\n  spml = sm,ucx\n  spml.ucx.priority = 7\n}",
                "jshmem { spml = sm,ucx, spml.ucx.priority = 7 }",
                "jshmem.spml.ucx.priority = 7\njshmem.spml = sm,ucx",
                "spml = sm,ucx\nspml_ucx_priority = 7\n",
                "spml=sm,ucx\n\n\nspml.ucx.priority=7",
                "\tspml\t=\tsm,ucx \t\n spml_ucx_priority = 7 ",
                "# spml = ^ucx\nspml = sm,ucx # it's \"both\"\nspml_ucx_priority = 7 // high",
                "spml = 'sm,ucx'\nspml_ucx_priority = \"7\"",
                "spml = [sm, ucx]\nspml { ucx { priority: 7 } }",
                "spml = psm\nspml = sm,ucx\nspml =\n{\n  ucx.priority =\n    7,\n}",
                "{\"jshmem\": {\"spml\": \"sm,ucx\", \"spml.ucx.priority\": 7}}",
                "{\"spml\":\"sm,ucx\",\"spml_ucx_priority\":7}"
            })
    void everyWayToWriteItGivesTheSameResult(String text) {
        for (String saved : List.of(text, "\uFEFF" + text.replace("\n", "\r\n"), text.replace('\n', '\r'))) {
            site.config(saved);
            assertThat(changed()).isEqualTo(Map.of("spml.select", "sm,ucx", "spml.ucx.priority", "7"));
        }
    }

    @Test
    void openMpiValuesNeedNoQuotes() {
        site.config("spml = ^ucx, psm\nsmsc =\nspml_ucx_library = /opt/ucx+1//lib:/a@b\nmemheap_size = 1.50G");
        assertThat(site.transports()).containsExactly("sm");
        assertThat(changed())
                .containsEntry("smsc.select", "")
                .containsEntry("spml.ucx.library", "/opt/ucx+1//lib:/a@b")
                .containsEntry("memheap.size", "1.50G");
    }

    @Test
    void cleanHoconKeepsItsMeaning() {
        String text = """
                a = "x = ^y, spml = z # }", b: \"""
                  spml = "q"
                \"""
                list = [{ c = d }, { c = e }]
                list += last
                later = # soon
                  [p, q]
                word = w
                joined = pre${word}"-"post, other = ${?unset}
                "quoted.key" = two words
                nothing = null
                """;
        assertThat(ConfigFactory.parseString(OpenMpiLines.toHocon(text)).resolve())
                .isEqualTo(ConfigFactory.parseString(text).resolve());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "spml sm|may not be followed by",
                "spml = \"sm|quote was still open",
                "}|close brace",
                "spml = xyz|no spml component \"xyz\"",
                "spml = \u201csm\u201d|no spml component",
                "spml = sm\u200b|\"sm\\u200b\"",
                "spml_sm_prority = 1|Nearest: spml_sm_priority",
                "spml.selct = sm|Nearest: spml.select",
                "memheap_max_sze = 1G|Nearest: memheap_max_size",
                "memheap_mx_size = 1G|Nearest: memheap_max_size",
                "btl = tcp,self|Unknown setting \"btl\"",
                "memheap.size = 64 megs|expected a size",
                "memheap.size = null|a value is text",
                "memheap.size = ${NOT_SET_ANYWHERE}|NOT_SET_ANYWHERE"
            })
    void aMistakeIsReportedWithFileLineAndCause(String line, String cause) {
        site.config("\uFEFF# A comment\r\nsmsc = none\r\n" + line + "\r\n");
        assertThat(site.refusal()).containsPattern("site.conf:[34]").contains(cause);
    }

    @Test
    void sectionsForAbsentComponentsOnlyWarn() {
        site.config("spml.uxc { priority = 1, library = x }\nsmsc_xpmem_priority = 2\nspml_sm_priority = 3");
        assertThat(changed()).isEqualTo(Map.of("spml.sm.priority", "3"));
        assertThat(site.load().warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("\"xpmem\"", "site.conf:2"),
                        warning -> assertThat(warning).contains("\"uxc\"", "site.conf:1", "nearest first: ucx"));
    }

    @Test
    void applicationConfIsReadOnlyUnderJshmem() {
        site.write("application.conf", """
                include "more"
                app { heap = 2G, secret = ${NOT_SET_ANYWHERE} }
                spml = none-of-ours
                jshmem { spml = ^ucx, memheap.size = ${app.heap} }
                """);
        site.write("more.conf", "jshmem.spml_sm_priority = 1");
        assertThat(changed()).isEqualTo(Map.of("spml.select", "^ucx", "memheap.size", "2G", "spml.sm.priority", "1"));

        site.properties.put(
                "config.file", site.write("prod.conf", "jshmem.spml = psm").toString());
        assertThat(changed()).isEqualTo(Map.of("spml.select", "psm"));
    }

    @Test
    void includesAreFoundBesideTheFileAndKeepTheirOwnName() {
        site.write("etc/base.conf", "\nspml = ^ucx\nspml_sm_priority = 1");
        site.config(site.write("etc/job.conf", "include \"base.conf\"\ninclude \"optional\"\nspml_sm_priority = 2"));
        assertThat(changed()).isEqualTo(Map.of("spml.select", "^ucx", "spml.sm.priority", "2"));
        assertThat(site.setting("spml.select").source()).isEqualTo(folder + "/etc/base.conf:2");

        assertThat(site.config("include required(\"gone.conf\")").refusal()).contains("gone.conf", "no such file");
        assertThat(site.config("include \"a\\u0000\"").refusal()).contains("site.conf", "no file name");
        assertThat(site.config("include \"site.conf\"").refusal()).contains("more than 64 files");
        assertThat(site.config("include url(\""
                                + folder.resolve("etc/base.conf").toUri() + "\")")
                        .refusal())
                .contains("a URL cannot be included");
    }

    @Test
    void whatIsNoSettingsFileIsRefused() throws IOException {
        assertThat(site.config(folder.resolve("gone.conf")).refusal()).contains("gone.conf", "no such file");
        assertThat(site.config(folder).refusal()).contains("not a regular file");
        Path file = folder.resolve("saved.conf");
        site.config(Files.writeString(file, "spml = sm", UTF_16));
        assertThat(site.refusal()).contains("saved.conf:1", "Save it as UTF-8");
        Files.writeString(file, "# Größe\nspml = sm", ISO_8859_1);
        assertThat(site.transports()).containsExactly("sm");
        Files.writeString(file, "\nspml_ucx_library = /größe", ISO_8859_1);
        assertThat(site.refusal()).contains("saved.conf:2", "not UTF-8");
    }

    @Test
    void limitsAreExactAndStated() {
        String full = "spml = sm\n#" + "x".repeat(SettingsFile.MOST_BYTES - 11);
        assertThat(site.config(full).transports()).containsExactly("sm");
        assertThat(site.config(full + "x").refusal()).contains("site.conf", "limit of 1 MiB");
        assertThat(site.config("a{".repeat(20_000)).refusal()).contains("site.conf", "nested too deeply");
        assertThat(site.config("k".repeat(100_000) + " = 1").refusal()).hasSizeLessThan(600);
    }

    @Test
    void garbledFilesAreReadOrRefusedByName() {
        Random random = new Random(2);
        String alphabet = "{}[]\"'=:,.#/$^\\\n ?+";
        for (int i = 0; i < 300; i++) {
            StringBuilder text = new StringBuilder("jshmem {\n spml = ^ucx,psm\n spml.sm { priority = \"3\" }\n}\n");
            for (int slips = 0; slips <= i % 4; slips++) {
                text.setCharAt(random.nextInt(text.length()), alphabet.charAt(random.nextInt(alphabet.length())));
            }
            try {
                SettingsFile.config(site.write("site.conf", text.toString()), Site.class.getClassLoader());
            } catch (SetupException e) {
                assertThat(e).as("%s", text).hasMessageMatching("(?s).*site.conf:\\d.*");
            }
        }
    }
}
