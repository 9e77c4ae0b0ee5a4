/** The queue lock behind {@code GlobalLock}. */
package io.jshmem.runtime.lock;
