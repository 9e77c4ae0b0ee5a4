package io.jshmem.spi.spml;

/**
 * The shape of a strided transfer. Strides run from start to start, and all but {@code count} are in bytes.
 *
 * @param remoteStride between blocks in the peer's region
 * @param localStride between blocks in the local buffer
 * @param length of one block
 * @param count of blocks
 */
public record Blocks(long remoteStride, long localStride, long length, long count) {}
