/** The driver for UCX's {@code libucp}, on the plumbing of {@code spml-common}, and memory that UCX allocates. */
package io.jshmem.spml.ucx;
