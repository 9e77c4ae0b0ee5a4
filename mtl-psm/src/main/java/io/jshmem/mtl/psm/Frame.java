package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;

/** Native room in which one active message is put together, since the library cannot read the Java heap. */
final class Frame {
    private final MemorySegment arguments;
    private final MemorySegment payload;
    private int argumentCount;
    private int length;

    Frame(int payloadBytes) {
        Arena arena = Arena.ofAuto();
        arguments = arena.allocate(JAVA_LONG, Endpoint.MOST_ARGUMENTS);
        payload = arena.allocate(payloadBytes, 64);
    }

    /** Begins a new message. */
    void start(long firstArgument) {
        argumentCount = 0;
        length = 0;
        add(firstArgument);
    }

    void add(long argument) {
        Psm2.setWord(arguments.address(), Objects.checkIndex(argumentCount++, Endpoint.MOST_ARGUMENTS), argument);
    }

    void append(byte[] data, int from, int bytes) {
        MemorySegment.copy(data, from, payload, ValueLayout.JAVA_BYTE, length, bytes);
        length += bytes;
    }

    void append(MemorySegment data, long from, int bytes) {
        MemorySegment.copy(data, JAVA_BYTE, from, payload, JAVA_BYTE, length, bytes);
        length += bytes;
    }

    /** Appends as much of the text as fits. */
    void append(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        append(bytes, 0, (int) Math.min(bytes.length, payload.byteSize() - length));
    }

    /** Makes the payload {@code bytes} long, and returns its address for the caller to fill. */
    long reserve(int bytes) {
        length = Objects.checkIndex(bytes, (int) payload.byteSize() + 1);
        return payload.address();
    }

    MemorySegment filled() {
        return payload.asSlice(0, length);
    }

    long payloadAddress() {
        return payload.address();
    }

    int length() {
        return length;
    }

    long argumentsAddress() {
        return arguments.address();
    }

    int argumentCount() {
        return argumentCount;
    }
}
