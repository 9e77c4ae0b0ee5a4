package io.jshmem.spml.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.os.Unchecked;
import io.jshmem.spml.common.NativeStruct;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandles;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a stand-in for the provider's {@code getopt}, with the numbers that its header gives. */
class EfaTest {
    private static final int EMULATED_READ = -251_265_023;
    private static final int EMULATED_WRITE = -251_265_022;
    private static final int FI_ENOPROTOOPT = 92;

    record Endpoint(boolean knowsOptions, boolean rdmaRead, boolean rdmaWrite) {
        int getopt(long fid, int level, int option, long value, long length) {
            if (!knowsOptions
                    || level != 0
                    || (option != EMULATED_READ && option != EMULATED_WRITE)
                    || Unchecked.MEMORY.get(JAVA_LONG, length) < 1) {
                return -FI_ENOPROTOOPT;
            }
            boolean inHardware = option == EMULATED_READ ? rdmaRead : rdmaWrite;
            Unchecked.MEMORY.set(JAVA_BYTE, value, (byte) (inHardware ? 0 : 1));
            return 0;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "true, true, true, false",
        "true, true, false, true",
        "true, false, false, true",
        "false, true, true, true"
    })
    void onlyACardThatReadsAndWritesByItselfIsTrustedTo(boolean knows, boolean read, boolean write, boolean emulates)
            throws ReflectiveOperationException {
        var shape = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG);
        var getopt = MethodHandles.lookup().bind(new Endpoint(knows, read, write), "getopt", shape.toMethodType());
        try (Arena arena = Arena.ofConfined()) {
            long function =
                    Linker.nativeLinker().upcallStub(getopt, shape, arena).address();
            long operations = new NativeStruct(FiAbi.OPS_EP, arena)
                    .set("getopt", function)
                    .address();
            long endpoint =
                    new NativeStruct(FiAbi.FID_EP, arena).set("ops", operations).address();
            assertThat(Efa.emulatesReadsOrWrites(new Fid(FiAbi.FID_EP, endpoint)))
                    .isEqualTo(emulates);
        }
    }
}
