package io.jshmem.spml.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.SetupException;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How two PEs find each other, and what a user reads if they cannot. */
@Timeout(60)
class ConnectingTest {
    /** A listener whose backlog is full drops new connections without a word, as a firewall does. */
    private static final class BlockedPort implements AutoCloseable {
        private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        private final List<Socket> fillers = new ArrayList<>();

        BlockedPort() throws IOException {
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 10; i++) {
                            fillers.add(new Socket());
                            fillers.getLast().connect(address(), 100);
                        }
                    })
                    .isInstanceOf(SocketTimeoutException.class);
        }

        InetSocketAddress address() {
            return (InetSocketAddress) listener.getLocalSocketAddress();
        }

        @Override
        public void close() throws IOException {
            fillers.forEach(Sockets::close);
            listener.close();
        }
    }

    private static Socket refusingPort() throws IOException {
        Socket socket = new Socket();
        socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        return socket;
    }

    @Test
    void addressesThatLeadNowhereAreSoonPassedOver() throws IOException {
        try (TestPe from = new TestPe(0, 2, Map.of("spml.tcp.connect-timeout", "24h"));
                TestPe to = new TestPe(1, 2);
                BlockedPort blocked = new BlockedPort();
                Socket refusing = refusingPort();
                ServerSocket mute = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            RemoteKey key = from.find(
                    1,
                    blocked.address(),
                    (InetSocketAddress) refusing.getLocalSocketAddress(),
                    (InetSocketAddress) mute.getLocalSocketAddress(),
                    to.address());
            assertThat(from.increment(key)).isZero();
        }
    }

    @Test
    void aBlockedPortNamesBothHostsThePortsAndTheSettings() throws IOException {
        try (TestPe from = new TestPe(0, 2, Map.of("spml.tcp.connect-timeout", "1s"));
                BlockedPort blocked = new BlockedPort();
                Socket refusing = refusingPort()) {
            RemoteKey key = from.find(1, blocked.address(), (InetSocketAddress) refusing.getLocalSocketAddress());
            assertThatThrownBy(() -> from.increment(key))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll(
                            "this host, "
                                    + Contact.unpack(0, from.transport.address())
                                            .host(),
                            "cannot connect to PE 1 on far-host",
                            "port " + blocked.address().getPort() + ": no answer",
                            "port " + refusing.getLocalPort() + ": ",
                            "spml.tcp.ports",
                            "spml.tcp.interface",
                            "spml.tcp.connect-timeout");
        }
    }

    @Test
    void twoPesThatDialEachOtherAtOnceShareOneConnection() {
        for (int round = 0; round < 40; round++) {
            try (TestPe one = new TestPe(0, 2);
                    TestPe other = new TestPe(1, 2)) {
                RemoteKey back = other.find(0, one.address(), one.address());
                RemoteKey forth = one.find(1, other.address(), other.address());
                var answer = CompletableFuture.supplyAsync(() -> other.increment(back));
                assertThat(one.increment(forth)).isZero();
                assertThat(answer.join()).isZero();
                TestPe.await(() -> one.counter("connections") == 1 && other.counter("connections") == 1, "one each");
            }
        }
    }

    @Test
    void overIpv6() {
        Needs.that(
                LocalAddress.all().stream().anyMatch(each -> each.address().equals(InetAddress.ofLiteral("::1"))),
                "IPv6 on loopback");
        Map<String, String> settings = Map.of("spml.tcp.interface", "::1/128");
        try (TestPe from = new TestPe(0, 2, settings);
                TestPe to = new TestPe(1, 2, settings)) {
            assertThat(to.address().getAddress()).isEqualTo(InetAddress.ofLiteral("::1"));
            assertThat(from.increment(from.find(to))).isZero();
        }
    }

    @Test
    void aSharedSubnetComesFirstAndAnAddressThatBothHostsHaveLast() {
        List<LocalAddress> mine = List.of(
                new LocalAddress("docker0", InetAddress.ofLiteral("172.17.0.1"), 16),
                new LocalAddress("eth0", InetAddress.ofLiteral("10.1.2.3"), 23));
        List<InetSocketAddress> theirs = Stream.of("172.17.0.1", "127.0.0.1", "10.1.4.9", "10.1.3.9")
                .map(text -> new InetSocketAddress(InetAddress.ofLiteral(text), 1))
                .toList();
        assertThat(new Contact("b", theirs, false, new byte[0]).inDiallingOrder(mine, false))
                .containsExactly(theirs.get(3), theirs.get(2), theirs.get(0), theirs.get(1));
        assertThat(new Contact("b", theirs, false, new byte[0]).inDiallingOrder(mine, true))
                .startsWith(theirs.get(0), theirs.get(1));
        assertThat(new Contact("b", theirs.subList(2, 4), true, new byte[0]).inDiallingOrder(mine, false))
                .startsWith(theirs.get(2));
    }

    @Test
    void aPeListensInItsRangeOfPortsOrSaysThatItIsFull() throws IOException {
        int port;
        try (Socket free = refusingPort()) {
            port = free.getLocalPort();
        }
        Map<String, String> settings = Map.of("spml.tcp.ports", port + "-" + port);
        try (TestPe first = new TestPe(0, 2, settings)) {
            assertThat(first.address().getPort()).isEqualTo(port);
            assertThatThrownBy(() -> new TestPe(1, 2, settings))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll("PE 1 cannot listen on any port from " + port, "widen spml.tcp.ports");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "interface, nosuch0, This host has",
        "interface, 10.0.0.0/33, write a subnet",
        "interface, eth0/24, write a subnet",
        "ports, 9-8, rising range",
        "ports, 70000, rising range",
        "ports, many, rising range",
        "peer-timeout, 0, from 1s to 24h"
    })
    void aBadSettingSaysWhatToWrite(String key, String value, String advice) {
        assertThatThrownBy(() -> TestPe.settings(Map.of("spml.tcp." + key, value)))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("spml.tcp." + key, advice);
    }

    @Test
    @Tag("slow")
    void runningOutOfDescriptorsSaysWhatToRaise() {
        Command.Result result = Command.of("sh", "-c", "ulimit -n 400 && exec \"$@\"", "sh")
                .with(Checkout.java(ManyPeers.class, Checkout.QUICK_JIT))
                .run();
        assertThat(result.succeeded().out()).containsPattern("cannot open another socket.*ulimit -Hn");
    }

    /** The PEs' own descriptors fit the limit, and their connections do not. */
    static final class ManyPeers {
        public static void main(String[] args) {
            List<TestPe> pes = new ArrayList<>();
            for (int pe = 0; pe < 25; pe++) {
                pes.add(new TestPe(pe, 25));
            }
            try {
                for (TestPe from : pes) {
                    for (TestPe to : pes.subList(from.myPe() + 1, pes.size())) {
                        from.channel.put(from.find(to), 0, from.memory.asSlice(0, 8));
                        // Either end may be the one that finds no descriptor.
                        TestPe.await(
                                () -> !from.transport.progress()
                                        && !to.transport.progress()
                                        && from.counter("connections") == to.myPe(),
                                "a connection");
                    }
                }
            } catch (SetupException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
