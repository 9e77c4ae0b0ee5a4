package io.jshmem.data.store;

/** The CRC32C of some bytes, and their number. Members checksum their own parts of a file, and then join the results. */
public record Checksum(int crc, long bytes) {
    /** Castagnoli's polynomial. Here and below, the top bit is the coefficient of x^0. */
    private static final int POLYNOMIAL = 0x82f63b78;

    private static final int X_TO_THE_8 = 1 << 23;

    /** Of these bytes followed by those: appending n bytes multiplies what came before by x^8n. */
    public Checksum then(Checksum next) {
        int shifted = crc;
        int power = X_TO_THE_8;
        for (long n = next.bytes; n != 0; n >>>= 1) {
            if ((n & 1) != 0) {
                shifted = multiply(shifted, power);
            }
            power = multiply(power, power);
        }
        return new Checksum(shifted ^ next.crc, bytes + next.bytes);
    }

    private static int multiply(int a, int b) {
        int product = 0;
        for (; a != 0; a <<= 1) {
            product ^= a < 0 ? b : 0;
            b = (b >>> 1) ^ ((b & 1) != 0 ? POLYNOMIAL : 0);
        }
        return product;
    }
}
