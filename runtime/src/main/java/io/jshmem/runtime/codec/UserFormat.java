package io.jshmem.runtime.codec;

import java.util.Arrays;

/** A user's encoder and decoder. Their unchecked exceptions pass unchanged. */
record UserFormat<T>(String name, long fingerprint, Conversion<T, byte[]> encoder, Conversion<byte[], T> decoder)
        implements Format<T> {
    @Override
    public boolean hasUserEncoder() {
        return true;
    }

    @Override
    public int write(T value, byte[] buffer, int at, int limit) {
        byte[] bytes = encode(value);
        if (limit - at < bytes.length) {
            return -1;
        }
        System.arraycopy(bytes, 0, buffer, at, bytes.length);
        return at + bytes.length;
    }

    @Override
    public byte[] encode(T value) {
        if (value == null) {
            throw Refusals.nullValue(name);
        }
        byte[] bytes = run("encoder", encoder, value);
        if (bytes.length > MAX_BYTES) {
            throw Refusals.cannotEncode(name, Refusals.tooLarge(bytes.length));
        }
        return bytes;
    }

    /** The decoder gets a copy, since it may keep it. */
    @Override
    public T read(byte[] buffer, int at, int length) {
        return run("decoder", decoder, Arrays.copyOfRange(buffer, at, at + length));
    }

    private <A, B> B run(String role, Conversion<A, B> conversion, A from) {
        B result;
        try {
            result = conversion.apply(from);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new IllegalArgumentException("the " + role + " of " + name + " failed: " + e, e);
        }
        if (result == null) {
            throw new IllegalArgumentException("the " + role + " of " + name + " returned null");
        }
        return result;
    }
}
