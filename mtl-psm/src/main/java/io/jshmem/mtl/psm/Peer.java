package io.jshmem.mtl.psm;

/**
 * A PE that we are connected to.
 *
 * @param localPe its number in its process
 * @param isSelf whether it is this PE, which needs no message
 * @param awaited what a hang report says
 */
record Peer(int pe, PsmConnection connection, int localPe, boolean isSelf, String awaited) {}
