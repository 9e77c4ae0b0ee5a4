package io.jshmem.it.outside;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ManualTest {
    private static final Pattern LISTING = Pattern.compile("(?s)```(?:java|xml|hocon)\n(.*?)```");

    @ParameterizedTest
    @ValueSource(strings = {"components.md", "maven.md", "testing.md"})
    void everyListingComesFromCodeThatTheTestsRun(String page) throws IOException {
        StringBuilder sources = new StringBuilder();
        Path socket = Checkout.root().resolve("integration-tests/src/test/java/io/jshmem/it/outside/socket");
        for (Path folder : List.of(Workshop.BUDDY, Workshop.STARTER, socket)) {
            for (Path file : Workshop.files(folder)) {
                sources.append(withoutLayout(Files.readString(folder.resolve(file))));
            }
        }
        assertThat(LISTING.matcher(Files.readString(Checkout.root().resolve("docs/" + page)))
                        .results()
                        .map(listing -> listing.group(1)))
                .isNotEmpty()
                .allMatch(listing -> sources.indexOf(withoutLayout(listing)) >= 0);
    }

    private static String withoutLayout(String code) {
        return code.replaceAll("\\s+", "");
    }
}
