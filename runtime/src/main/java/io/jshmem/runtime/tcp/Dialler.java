package io.jshmem.runtime.tcp;

import io.jshmem.spi.SetupException;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;

/** A PE's side of the {@link Handshake}. It tries until its deadline, since PE 0 and its name may come later. */
record Dialler(Membership membership, String version, Deadline deadline) {
    private static final long LONGEST_PAUSE_MILLIS = 200;

    /** So that an address which leads nowhere leaves time for the name's others. */
    private static final long CONNECT_MILLIS = 3000;

    /** A PE 0 that is slow to answer still has the connection in its queue. */
    private static final long ANSWER_MILLIS = 10_000;

    /** Returns a socket on which both ends have proved that they know the secret. */
    SocketChannel dial(InetSocketAddress first) throws InterruptedException {
        String problem = "";
        long pause = 1;
        do {
            try {
                return dialEach(first);
            } catch (UnknownHostException _) {
                problem = "its name does not resolve";
            } catch (IOException e) {
                // The last try may have been cut short by the deadline itself.
                problem = deadline.nanosLeft() > 0 || problem.isEmpty() ? String.valueOf(e.getMessage()) : problem;
            }
            Thread.sleep(millisLeft(pause));
            pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
        } while (deadline.nanosLeft() > 0);
        throw new SetupException("PE " + membership.pe + " cannot reach PE 0 at " + membership.where() + " within "
                + deadline + ": " + problem + ". PE 0 is missing or has ended, or the address (MASTER_ADDR and"
                + " MASTER_PORT) is wrong. If it is only late, raise runtime.startup-timeout.");
    }

    private SocketChannel dialEach(InetSocketAddress first) throws IOException {
        InetAddress[] addresses = first.isUnresolved()
                ? InetAddress.getAllByName(first.getHostString())
                : new InetAddress[] {first.getAddress()};
        IOException last = new UnknownHostException();
        for (InetAddress address : addresses) {
            SocketChannel socket = SocketChannel.open();
            try {
                socket.socket().connect(new InetSocketAddress(address, first.getPort()), millisLeft(CONNECT_MILLIS));
                authenticate(socket);
                return socket;
            } catch (IOException e) {
                Sockets.close(socket);
                last = e;
            } catch (RuntimeException e) {
                Sockets.close(socket);
                throw e;
            }
        }
        throw last;
    }

    private void authenticate(SocketChannel socket) throws IOException {
        Handshake handshake = new Handshake(membership.secret);
        socket.write(handshake.greet());
        read(socket, handshake.upTo(Handshake.CHALLENGE_END));
        if (!handshake.isChallenge()) {
            throw new IOException("what listens there is not jshmem");
        }
        socket.write(handshake.claim(new Handshake.Claim(membership.pe, membership.pes, version)));
        read(socket, handshake.upTo(Handshake.PROOF_END));
        if (!handshake.isSigned()) {
            throw new SetupException(
                    "PE " + membership.pe + " has another secret than the PE 0 at " + membership.where()
                            + ". Give all PEs of a job the same (JSHMEM_SECRET), and each job a port of its own.");
        }
    }

    private void read(SocketChannel socket, ByteBuffer message) throws IOException {
        socket.socket().setSoTimeout(millisLeft(ANSWER_MILLIS));
        message.put(socket.socket().getInputStream().readNBytes(message.remaining()));
        if (message.hasRemaining()) {
            throw new EOFException("what listens there hung up");
        }
    }

    /** Never 0, which a socket takes for no limit. */
    private int millisLeft(long most) {
        return (int) Math.clamp(TimeUnit.NANOSECONDS.toMillis(deadline.nanosLeft()) + 1, 1, most);
    }
}
