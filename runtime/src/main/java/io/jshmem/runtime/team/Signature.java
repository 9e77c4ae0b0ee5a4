package io.jshmem.runtime.team;

import io.jshmem.runtime.memory.Span;

/** A 64-bit hash of a collective call, equal on PEs that make the same call. */
public final class Signature {
    private Signature() {}

    public static long of(String method, long a, long b, long c) {
        return mix(mix(mix(method.hashCode(), a), b), c);
    }

    /** By name, since an enum's own hash differs between JVMs. */
    public static long of(Enum<?> constant) {
        return constant.name().hashCode();
    }

    /** Which array, of which type and from which index, but not how long. */
    public static long startOf(Span span) {
        return mix(mix(span.storage().id(), of(span.type())), span.offset());
    }

    public static long of(Span span) {
        return mix(startOf(span), span.byteSize());
    }

    public static long mix(long hash, long value) {
        long mixed = (Long.rotateLeft(hash * 0x9E3779B97F4A7C15L, 29) + value) * 0xD1B54A32D192ED03L;
        return mixed ^ (mixed >>> 32);
    }
}
