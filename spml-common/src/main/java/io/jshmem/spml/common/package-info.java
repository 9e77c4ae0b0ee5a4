/**
 * The plumbing of a network transport. A {@link io.jshmem.spml.common.Driver} binds one library, and an {@link
 * io.jshmem.spml.common.Engine} makes a transport of it: with staging buffers, back-pressure, keys of several parts,
 * fences and a progress thread. Loading a library and the progress thread can also be used alone.
 */
package io.jshmem.spml.common;
