package io.jshmem.runtime.tcp;

import io.jshmem.runtime.control.ControlConnection;
import io.jshmem.runtime.control.Message;
import io.jshmem.runtime.control.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs in PE 0's JVM: it admits the PEs, runs their fences, keeps their values, and tells all of the job's end. PE 0
 * gets every value and all get PE 0's, which is what start-up reads. Others are looked up, so traffic grows as the job does.
 */
final class TcpCoordinator implements Acceptor.Listener, AutoCloseable {
    /** The key of PE 0's address on the network. The value is empty if all PEs came through loopback. */
    static final String NETWORK_ADDRESS = "tcp.address";

    /** Closing a socket before its PE has hung up could lose the last message. */
    private static final Duration FOR_PES_TO_HANG_UP = Duration.ofSeconds(1);

    private record Caller(ControlConnection connection, String host, Thread reader) {}

    private final int pes;
    private final Acceptor acceptor;
    private final List<Caller> callers = new ArrayList<>();
    private final Map<Integer, Caller> members = new HashMap<>();
    private final Map<String, Message.Publish> values = new HashMap<>();
    private final BitSet joined = new BitSet();
    private final BitSet finished = new BitSet();
    private int inFence;
    private byte[] networkAddress = {};
    private String strangers = "";
    private @Nullable Message ending;

    TcpCoordinator(ServerSocketChannel server, Membership own) throws IOException {
        pes = own.pes;
        acceptor = new Acceptor(server, own.secret, this);
    }

    void start() {
        acceptor.start();
    }

    @Override
    public synchronized void authenticated(Handshake.Claim claim, SocketChannel socket) throws IOException {
        InetAddress local = socket.socket().getLocalAddress();
        String host = hostOf(socket);
        String refusal = refusal(claim, host);
        ControlConnection connection = Sockets.control(socket);
        boolean admitted = refusal == null && ending == null;
        Thread reader = Thread.ofPlatform()
                .daemon()
                .name("jshmem-coordinator")
                .start(() -> serve(connection, admitted ? claim.pe() : -1));
        Caller caller = new Caller(connection, host, reader);
        callers.removeIf(earlier -> !earlier.reader().isAlive());
        callers.add(caller);
        if (admitted) {
            admit(claim.pe(), caller, local);
        } else if (ending != null) {
            connection.send(ending);
        } else if (refusal != null) {
            connection.send(new Message.Refused(refusal));
            // A job that runs is not ended by a latecomer.
            if (members.size() < pes) {
                end(new Message.Refused(refusal));
            }
        }
    }

    private @Nullable String refusal(Handshake.Claim claim, String host) {
        if (!claim.version().equals(Handshake.VERSION)) {
            return "PE " + claim.pe() + " runs jshmem " + claim.version() + ", and PE 0 runs " + Handshake.VERSION
                    + ". Give all PEs the same version.";
        }
        if (claim.pes() != pes || claim.pe() < 0 || claim.pe() >= pes) {
            return Refusals.otherSize(claim.pe(), claim.pes(), 0, pes);
        }
        Caller holder = members.get(claim.pe());
        return holder == null ? null : Refusals.takenTwice(claim.pe(), ", from " + holder.host() + " and from " + host);
    }

    private void admit(int pe, Caller caller, InetAddress reachedAt) {
        members.put(pe, caller);
        joined.set(pe);
        if (!reachedAt.isLoopbackAddress()) {
            networkAddress = reachedAt.getAddress();
        }
        if (members.size() == pes) {
            sendToAll(new Message.Publish(0, NETWORK_ADDRESS, networkAddress));
            sendToAll(new Message.Fence());
        }
    }

    @Override
    public synchronized void wrongSecret(SocketChannel socket) {
        strangers = " A process at " + hostOf(socket) + " tried to join with another secret (JSHMEM_SECRET).";
    }

    @Override
    public synchronized void cannotAccept(IOException cause) {
        if (members.size() < pes) {
            end(new Message.Refused("PE 0 cannot take the connections of " + pes + " PEs: " + cause.getMessage()
                    + ". Raise its ulimit -n."));
        }
    }

    /** Reads until the process hangs up. {@code pe} is negative for one that was not admitted. */
    private void serve(ControlConnection connection, int pe) {
        Consumer<Message> handler = pe < 0 ? _ -> {} : message -> handle(pe, connection, message);
        try (connection) {
            while (true) {
                handler.accept(connection.receive());
            }
        } catch (IOException e) {
            handler.accept(new Message.Leave());
        }
    }

    private synchronized void handle(int pe, ControlConnection connection, Message message) {
        if (ending != null) {
            return;
        }
        switch (message) {
            case Message.Publish publish -> publish(new Message.Publish(pe, publish.key(), publish.value()));
            case Message.Lookup lookup -> {
                Message.Publish value = values.get(lookup.pe() + ":" + lookup.key());
                connection.send(value == null ? lookup : value);
            }
            case Message.Fence fence -> {
                if (++inFence == pes) {
                    inFence = 0;
                    sendToAll(fence);
                }
            }
            case Message.Finish finish -> {
                finished.set(pe);
                if (finished.cardinality() == pes) {
                    end(finish);
                }
            }
            case Message.TimedOut timedOut -> timeOut(timedOut.limit());
            case Message.Exit exit -> end(exit);
            case Message.Threw threw -> end(new Message.PeerFailed(pe, threw.summary()));
            case Message.Leave _ ->
                end(new Message.PeerFailed(pe, "its process or its connection ended before it called shutdown()"));
            default -> end(new Message.PeerFailed(pe, "it sent a control message out of turn"));
        }
    }

    private void publish(Message.Publish value) {
        values.put(value.pe() + ":" + value.key(), value);
        Caller first = members.get(0);
        if (value.pe() == 0) {
            sendToAll(value);
        } else if (first != null) {
            first.connection().send(value);
        }
    }

    private void timeOut(String limit) {
        if (members.size() < pes) {
            end(new Message.Refused("Not all " + pes + " PEs joined the job within " + limit + ". Missing: "
                    + Refusals.missing(joined, pes) + "." + strangers
                    + " If they are only late, raise runtime.startup-timeout."));
        }
    }

    /** The port closes first, so that a PE which goes on to its next job cannot reach this one. */
    private void end(Message news) {
        if (ending == null) {
            ending = news;
            // Until PE 0 itself has connected, it must be able to come and hear this.
            if (joined.get(0)) {
                acceptor.stop();
            }
            sendToAll(news);
        }
    }

    private void sendToAll(Message message) {
        members.values().forEach(member -> member.connection().send(message));
    }

    private static String hostOf(SocketChannel socket) {
        return socket.socket().getInetAddress().getHostAddress();
    }

    @Override
    public void close() {
        acceptor.stop();
        acceptor.awaitEnd();
        List<Caller> all;
        synchronized (this) {
            end(new Message.PeerFailed(0, "it left the job before it called shutdown()"));
            all = List.copyOf(callers);
        }
        long start = System.nanoTime();
        for (Caller caller : all) {
            Threads.join(caller.reader(), FOR_PES_TO_HANG_UP.minusNanos(System.nanoTime() - start));
        }
        for (Caller caller : all) {
            caller.connection().close();
            Threads.join(caller.reader(), Threads.SOON);
        }
    }
}
