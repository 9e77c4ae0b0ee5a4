package io.jshmem.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PsmLeftoversTest {
    @TempDir
    Path folder;

    private Path file(String name, int pid) throws IOException {
        byte[] bytes = new byte[64];
        ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).putInt(4, pid);
        return Files.write(folder.resolve(name), bytes);
    }

    @Test
    void onlyTheFilesOfThisJobsPesGo() throws IOException {
        Instant start = Instant.now().minusSeconds(60);
        file("psm2_shm.ours", 41);
        file("psm2_shm.another-jobs", 43);
        file("no-psm", 41);
        Files.setLastModifiedTime(file("psm2_shm.older", 42), FileTime.from(start.minusSeconds(60)));
        Files.createFile(folder.resolve("psm2_shm.empty"));

        PsmLeftovers.remove(folder, Set.of(41L, 42L), start);

        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("psm2_shm.another-jobs", "no-psm", "psm2_shm.older", "psm2_shm.empty");
    }
}
