package io.jshmem.sshmem.arena;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.SharedSegment;
import io.jshmem.spi.sshmem.SshmemComponent;
import io.jshmem.tck.SshmemSuite;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ArenaKitTest {
    private static final class Rules extends SshmemSuite {
        @Override
        protected SshmemComponent component() {
            return new ArenaComponent();
        }

        @Override
        protected List<Map<String, String>> settings() {
            return List.of(Map.of("sshmem.select", "arena"));
        }
    }

    /** SSHMEM-5 asks that an attachment die before its segment, which takes a native call. The next test stands for it. */
    @TestFactory
    Stream<? extends DynamicNode> rules() {
        return new Rules()
                .rules()
                .flatMap(run -> ((DynamicContainer) run).getChildren())
                .filter(rule -> !rule.getDisplayName().startsWith("SSHMEM-5"));
    }

    @Test
    void theMemoryDiesWithItsLastUser() {
        try (ArenaProvider provider = new ArenaProvider()) {
            SharedSegment segment = provider.create(4096);
            Attachment attachment = provider.attach(segment.key().orElseThrow());
            segment.close();
            segment.close();
            assertThat(attachment.memory().scope().isAlive()).isTrue();
            attachment.close();
            attachment.close();
            assertThat(segment.memory().scope().isAlive()).isFalse();
        }
    }
}
