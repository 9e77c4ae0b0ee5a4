/** What components of every framework share: their descriptors, settings, regions, the wait loop and their failures. */
package io.jshmem.spi;
