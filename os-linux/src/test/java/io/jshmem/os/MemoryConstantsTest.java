package io.jshmem.os;

import static java.util.Map.entry;

import io.jshmem.testing.CProbe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class MemoryConstantsTest {
    @Test
    void constantsMatchTheHeaders(@TempDir Path scratch) throws IOException {
        CProbe.assertMatches(
                scratch,
                List.of("fcntl.h", "unistd.h", "sys/mman.h", "linux/mman.h", "sys/prctl.h", "sys/stat.h", "sys/uio.h"),
                Map.<String, Number>ofEntries(
                        entry("O_RDWR", MemoryFiles.O_RDWR),
                        entry("O_CREAT", MemoryFiles.O_CREAT),
                        entry("O_EXCL", MemoryFiles.O_EXCL),
                        entry("O_CLOEXEC", MemoryFiles.O_CLOEXEC),
                        entry("MFD_CLOEXEC", MemoryFiles.MFD_CLOEXEC),
                        entry("SEEK_END", MemoryFiles.SEEK_END),
                        entry("S_IRUSR | S_IWUSR", MemoryFiles.OWNER_ONLY),
                        entry("PROT_NONE", Mappings.PROT_NONE),
                        entry("PROT_READ | PROT_WRITE", Mappings.PROT_READ_WRITE),
                        entry("MAP_SHARED", Mappings.MAP_SHARED),
                        entry("MAP_PRIVATE", Mappings.MAP_PRIVATE),
                        entry("MAP_FIXED", Mappings.MAP_FIXED),
                        entry("MAP_ANONYMOUS", Mappings.MAP_ANONYMOUS),
                        entry("MAP_NORESERVE", Mappings.MAP_NORESERVE),
                        entry("MADV_POPULATE_WRITE", Mappings.MADV_POPULATE_WRITE),
                        entry("MADV_COLLAPSE", Mappings.MADV_COLLAPSE),
                        entry("sysconf(_SC_PAGESIZE)", Mappings.PAGE_SIZE),
                        entry("PR_SET_PTRACER", CrossMemory.PR_SET_PTRACER),
                        entry("PR_SET_PTRACER_ANY", CrossMemory.ANY_TRACER),
                        entry("sizeof(struct iovec)", 2 * Long.BYTES),
                        entry("offsetof(struct iovec, iov_len)", Long.BYTES)));
    }
}
