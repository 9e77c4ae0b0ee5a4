/**
 * Mailboxes. Messages for each member are packed into parcels, which leave as the target gives credit. A mailbox
 * belongs to one thread; other threads only queue its arriving parcels, and send those that waited for credit.
 */
package io.jshmem.runtime.message;
