/** The framework {@code smsc}: copying straight between the private memories of two processes on one node. */
package io.jshmem.spi.smsc;
