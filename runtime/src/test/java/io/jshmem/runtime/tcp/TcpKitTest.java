package io.jshmem.runtime.tcp;

import io.jshmem.spi.bootstrap.BootstrapComponent;
import io.jshmem.tck.BootstrapSuite;
import io.jshmem.testing.Together;
import java.net.InetSocketAddress;
import java.util.List;

class TcpKitTest extends BootstrapSuite {
    @Override
    protected BootstrapComponent component() {
        return new TcpBootstrapComponent();
    }

    @Override
    protected List<Integer> peCounts() {
        return List.of(1, 5);
    }

    @Override
    protected void launch(int pes, Runnable pe) {
        InetSocketAddress first = Together.freeAddress();
        Together.succeed(
                pes,
                rank -> ScopedValue.where(
                                Discovery.CURRENT,
                                Discovery.known(new Membership(first, rank, pes, "sixteen-letters!")))
                        .run(pe));
    }
}
