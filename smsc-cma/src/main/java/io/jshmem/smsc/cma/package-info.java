/** Single-copy access to a neighbour's window, by the kernel's cross-memory attach. */
package io.jshmem.smsc.cma;
