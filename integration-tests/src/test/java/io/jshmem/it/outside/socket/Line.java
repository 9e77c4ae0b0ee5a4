package io.jshmem.it.outside.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.PeerLostException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;

/** A connection to one PE. A message goes with its length, and a reply starts with a byte for done or refused. */
record Line(int pe, ByteChannel socket) {
    static final byte DONE = 0;
    static final byte REFUSED = 1;

    static Line to(int pe, String path) {
        try {
            return new Line(pe, SocketChannel.open(UnixDomainSocketAddress.of(path)));
        } catch (IOException e) {
            throw new PeerLostException(pe, "cannot connect to " + path + ": " + e);
        }
    }

    /** It may block outside the wait loop, as the kernel ends the connection when the peer dies. */
    synchronized ByteBuffer call(ByteBuffer request) {
        try {
            send(socket, request);
            ByteBuffer reply = receive(socket);
            if (reply.get() == REFUSED) {
                throw new AccessRefusedException(UTF_8.decode(reply).toString());
            }
            return reply;
        } catch (IOException e) {
            throw new PeerLostException(pe, "its socket broke: " + e);
        }
    }

    static void send(ByteChannel socket, ByteBuffer filled) throws IOException {
        ByteBuffer message = ByteBuffer.allocate(4 + filled.position()).putInt(filled.position());
        message.put(filled.flip()).flip();
        while (message.hasRemaining()) {
            socket.write(message);
        }
    }

    static ByteBuffer receive(ByteChannel socket) throws IOException {
        return read(socket, read(socket, 4).getInt());
    }

    private static ByteBuffer read(ByteChannel socket, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (socket.read(bytes) < 0) {
                throw new EOFException();
            }
        }
        return bytes.flip();
    }

    void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
