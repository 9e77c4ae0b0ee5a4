package io.jshmem.runtime.team;

/** A 64-bit hash of a collective call, equal on PEs that make the same call. */
public final class Signature {
    private Signature() {}

    /** The products do not wait for one another, which matters in a call of 100 ns. */
    public static long of(String method, long a, long b, long c) {
        return method.hashCode() + a * 0x9E3779B97F4A7C15L + b * 0xD1B54A32D192ED03L + c * 0x8CB92BA72F3D8DD7L;
    }

    /** A name of the program's. Its {@code hashCode} would not tell "Aa" from "BB". */
    public static long of(String name) {
        return name.chars().asLongStream().reduce(0, Signature::mix);
    }

    public static long mix(long hash, long value) {
        long mixed = (Long.rotateLeft(hash * 0x9E3779B97F4A7C15L, 29) + value) * 0xD1B54A32D192ED03L;
        return mixed ^ (mixed >>> 32);
    }
}
