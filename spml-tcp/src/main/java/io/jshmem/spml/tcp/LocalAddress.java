package io.jshmem.spml.tcp;

import io.jshmem.spi.ComponentException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** An address of this host, with its interface and the length of its subnet's prefix. */
record LocalAddress(String interfaceName, InetAddress address, int prefixBits) {
    /** Those of the interfaces that are up, IPv4 first. A link-local IPv6 address means nothing to another host. */
    static List<LocalAddress> all() {
        List<LocalAddress> all = new ArrayList<>();
        try {
            for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                for (InterfaceAddress bound :
                        each.isUp() ? each.getInterfaceAddresses() : List.<InterfaceAddress>of()) {
                    InetAddress address = bound.getAddress();
                    if (!(address instanceof Inet6Address && address.isLinkLocalAddress())) {
                        all.add(new LocalAddress(each.getName(), address, bound.getNetworkPrefixLength()));
                    }
                }
            }
        } catch (SocketException e) {
            throw new ComponentException("cannot list this host's network interfaces: " + e.getMessage(), e);
        }
        all.sort(Comparator.comparing(each -> each.address instanceof Inet6Address));
        return all;
    }

    boolean sharesSubnetWith(InetAddress other) {
        return isIn(other, prefixBits);
    }

    boolean isIn(InetAddress network, int bits) {
        byte[] mine = address.getAddress();
        byte[] theirs = network.getAddress();
        boolean same = mine.length == theirs.length;
        for (int bit = 0; same && bit < bits; bit++) {
            same = ((mine[bit / 8] ^ theirs[bit / 8]) & (0x80 >> (bit % 8))) == 0;
        }
        return same;
    }

    @Override
    public String toString() {
        return interfaceName + " " + address.getHostAddress().replaceFirst("%.*", "") + "/" + prefixBits;
    }
}
