package io.jshmem.spml.tcp;

import io.jshmem.spi.ComponentException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * What a PE publishes through the bootstrap.
 *
 * @param host its host's name, for messages
 * @param firstIsPreferred whether the bootstrap knows that the first address leads to the other PEs
 * @param secret empty, but for PE 0's where the bootstrap has no secret of its own
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and an array does not show in toString.
record Contact(String host, List<InetSocketAddress> addresses, boolean firstIsPreferred, byte[] secret) {
    byte[] pack() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(host);
            out.writeShort(addresses.size());
            for (InetSocketAddress each : addresses) {
                byte[] address = each.getAddress().getAddress();
                out.writeByte(address.length);
                out.write(address);
                out.writeShort(each.getPort());
            }
            out.writeBoolean(firstIsPreferred);
            out.write(secret);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static Contact unpack(int pe, byte[] packed) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(packed))) {
            String host = in.readUTF();
            List<InetSocketAddress> addresses = new ArrayList<>();
            for (int left = in.readUnsignedShort(); left > 0; left--) {
                InetAddress address = InetAddress.getByAddress(in.readNBytes(in.readUnsignedByte()));
                addresses.add(new InetSocketAddress(address, in.readUnsignedShort()));
            }
            return new Contact(host, addresses, in.readBoolean(), in.readAllBytes());
        } catch (IOException e) {
            throw new ComponentException("the address of PE " + pe + " is damaged", e);
        }
    }

    /** Its addresses, with the likeliest to work from a host that has {@code mine} first. */
    List<InetSocketAddress> inDiallingOrder(List<LocalAddress> mine, boolean neighbour) {
        return addresses.stream()
                .sorted(Comparator.comparingInt(each -> rank(each.getAddress(), mine, neighbour)))
                .toList();
    }

    private int rank(InetAddress address, List<LocalAddress> mine, boolean neighbour) {
        if (firstIsPreferred && address.equals(addresses.getFirst().getAddress())) {
            return 0;
        }
        // An address that both have, such as a container bridge's, leads to the peer only if it is on this very host.
        if (address.isLoopbackAddress()
                || mine.stream().anyMatch(each -> each.address().equals(address))) {
            return neighbour ? 1 : 4;
        }
        return mine.stream().anyMatch(each -> each.sharesSubnetWith(address)) ? 2 : 3;
    }
}
