package io.jshmem.it.outside.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.spi.Region;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Serves each peer on a thread of its own. One lock keeps a request from outliving its region's registration. */
final class Server {
    private final Path path;
    private final int myPe;
    private final Waiter waiter;
    private final ServerSocketChannel listener;
    private final Map<Long, Region> regions = new HashMap<>();

    Server(Path directory, int myPe, Waiter waiter) throws IOException {
        this.myPe = myPe;
        this.waiter = waiter;
        path = Files.createTempDirectory(directory, "socket").resolve("pe");
        listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(path));
        Thread.ofPlatform().daemon().start(this::accept);
    }

    Path path() {
        return path;
    }

    synchronized void add(Region region) {
        regions.put(region.id(), region);
    }

    synchronized void remove(Region region) {
        regions.remove(region.id());
    }

    private void accept() {
        try {
            while (listener.isOpen()) {
                ByteChannel peer = listener.accept();
                Thread.ofPlatform().daemon().start(() -> serve(peer));
            }
        } catch (IOException _) {
            // The listener was closed.
        }
    }

    private void serve(ByteChannel peer) {
        try (peer) {
            while (peer.isOpen()) {
                Line.send(peer, answer(Line.receive(peer)));
                waiter.wake();
            }
        } catch (IOException _) {
            // The peer has left.
        }
    }

    @SuppressWarnings("EnumOrdinal") // both ends run the same code
    private synchronized ByteBuffer answer(ByteBuffer request) {
        byte kind = request.get();
        Region region = regions.get(request.getLong());
        long offset = request.getLong();
        int length = request.getInt();
        AtomicOp op = kind < 0 ? null : AtomicOp.values()[kind];
        if (region == null || offset < 0 || offset > region.byteSize() - length) {
            return refuse("has no " + length + " bytes at offset " + offset);
        }
        if (!region.writable() && kind != RequestChannel.GET && op != AtomicOp.READ) {
            return refuse("has opened the region for reading only");
        }
        ByteBuffer reply = ByteBuffer.allocate(1 + (kind == RequestChannel.GET ? length : 8));
        reply.put(Line.DONE);
        switch (kind) {
            case RequestChannel.PUT -> region.write(offset, MemorySegment.ofBuffer(request));
            case RequestChannel.GET -> region.read(offset, MemorySegment.ofBuffer(reply));
            default ->
                reply.putLong(CpuAtomics.apply(
                        region.slice(offset, length), 0, op, length, request.getLong(), request.getLong()));
        }
        return reply.position(reply.capacity());
    }

    private ByteBuffer refuse(String reason) {
        byte[] text = ("PE " + myPe + " " + reason).getBytes(UTF_8);
        return ByteBuffer.allocate(1 + text.length).put(Line.REFUSED).put(text);
    }

    void close() {
        try {
            listener.close();
            Files.delete(path);
            Files.delete(path.getParent());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
