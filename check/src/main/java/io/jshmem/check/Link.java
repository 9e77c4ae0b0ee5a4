package io.jshmem.check;

/** What one PE measured of the way to another: an 8-byte get in microseconds, and long puts in megabytes a second. */
record Link(int from, int to, double latency, double bandwidth) {}
