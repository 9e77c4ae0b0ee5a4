/** The libc calls that the other modules need, each bound once. */
package io.jshmem.os;
