package io.jshmem.spml.tcp;

import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.tck.SpmlSuite;
import java.util.List;

/** The conformance kit. Its PEs share a node, so they listen on loopback alone. */
class TcpKitTest extends SpmlSuite {
    @Override
    protected SpmlComponent component() {
        return new TcpComponent();
    }

    @Override
    protected List<Integer> peCounts() {
        return List.of(3);
    }
}
