package io.jshmem.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;

/** A blocking stream socket that this process got from its parent, and knows only by its descriptor. */
public final class InheritedSocket extends InputStream {
    private static final LibcFunction READ = LibcFunction.returningLong("read");
    private static final LibcFunction WRITE = LibcFunction.returningLong("write");
    private static final LibcFunction IOCTL = LibcFunction.returningInt("ioctl");
    private static final int SIOCOUTQ = 0x5411;

    private final int descriptor;

    /** The descriptor stays open until the process ends. */
    public InheritedSocket(int descriptor) {
        this.descriptor = descriptor;
    }

    /** Whether {@code descriptor} is a socket. Once closed, its number soon stands for one of the JVM's own files. */
    public static boolean isOpen(int descriptor) {
        try {
            Path target = Files.readSymbolicLink(Path.of("/proc/self/fd", Integer.toString(descriptor)));
            return target.toString().startsWith("socket:");
        } catch (IOException e) {
            return false;
        }
    }

    /** Writes all of {@code bytes}. */
    public void send(byte[] bytes) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment rest = arena.allocateFrom(JAVA_BYTE, bytes);
            while (rest.byteSize() > 0) {
                rest = rest.asSlice(transfer(WRITE, rest));
            }
        }
    }

    /** Whether the other end of a Unix socket has yet to read some of what was sent. */
    public boolean hasUnreadOutput() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_INT);
            return IOCTL.call(descriptor, SIOCOUTQ, count.address()) == 0 && count.get(JAVA_INT, 0) > 0;
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(length);
            int count = transfer(READ, buffer);
            MemorySegment.copy(buffer, JAVA_BYTE, 0, into, offset, count);
            return count == 0 && length > 0 ? -1 : count;
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    private int transfer(LibcFunction function, MemorySegment buffer) throws IOException {
        long count;
        do {
            count = function.call(descriptor, buffer.address(), buffer.byteSize());
        } while (count == -Errno.EINTR);
        if (count < 0) {
            throw new IOException(Errno.describe(count));
        }
        return (int) count;
    }
}
