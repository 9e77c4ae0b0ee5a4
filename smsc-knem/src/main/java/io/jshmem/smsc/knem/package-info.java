/** Single-copy access to a neighbour's window, by the KNEM driver. */
package io.jshmem.smsc.knem;
