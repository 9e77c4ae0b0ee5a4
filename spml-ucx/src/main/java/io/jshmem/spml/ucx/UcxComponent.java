package io.jshmem.spml.ucx;

import io.jshmem.os.NativeAccess;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;
import io.jshmem.spml.common.Selection;
import java.util.List;

/** The transport {@code ucx}. */
public final class UcxComponent implements SpmlComponent {
    @Override
    public String name() {
        return "ucx";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    /** Over TCP, UCX lets in anyone who can reach its port, so there it loads only for one who asks. */
    @Override
    public Probe probe(Settings settings) {
        if (!NativeAccess.isAvailable()) {
            return Probe.unusable(NativeAccess.whyNot());
        }
        List<RdmaPort> ports = RdmaPort.active(RdmaPort.CARDS);
        if (ports.isEmpty() && !Selection.asksFor(settings, name(), "priority")) {
            return Probe.unusable(
                    "there is no RDMA card with an active port. To use UCX on another network, set spml to sm,ucx");
        }
        Probe library = Ucp.probe(settings);
        return library.usable()
                ? Probe.usable(library.detail() + (ports.isEmpty() ? ", with no RDMA card" : ", on " + ports))
                : library;
    }

    @Override
    public Class<? extends Transport> moduleClass() {
        return UcxTransport.class;
    }
}
