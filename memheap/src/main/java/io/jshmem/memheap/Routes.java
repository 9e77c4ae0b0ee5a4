package io.jshmem.memheap;

import io.jshmem.spi.spml.Transport;
import java.util.List;

/** The transports in use, in the same order on every PE, and which of them serves each peer. */
public final class Routes {
    /** No transport carries the job's atomics alone, as all are coherent with the CPU. */
    public static final int COHERENT = -1;

    /** A transport with its component's name. */
    public record Named(String name, Transport transport) {}

    private final List<Named> transports;
    private final byte[] byPe;
    private final int atomicsCarrier;

    /** {@code byPe} and {@code atomicsCarrier} index {@code transports}. */
    public Routes(List<Named> transports, byte[] byPe, int atomicsCarrier) {
        this.transports = List.copyOf(transports);
        this.byPe = byPe.clone();
        this.atomicsCarrier = atomicsCarrier;
    }

    public List<Named> transports() {
        return transports;
    }

    public Transport transport(int index) {
        return transports.get(index).transport();
    }

    public int forData(int pe) {
        return byPe[pe];
    }

    public int forAtomics(int pe) {
        return allowsCpuAtomics() ? byPe[pe] : atomicsCarrier;
    }

    public boolean allowsCpuAtomics() {
        return atomicsCarrier == COHERENT;
    }

    public String nameFor(int pe) {
        return transports.get(byPe[pe]).name();
    }
}
