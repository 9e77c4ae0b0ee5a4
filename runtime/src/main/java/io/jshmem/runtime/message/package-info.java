/**
 * Mailboxes. Small messages are packed into parcels, and a long one or an array travels in pieces of its own. Mail that
 * arrives is held until its owner takes it; an owner that waits for something else sets it aside, so that its senders
 * get their credit back and no two PEs can wait for each other's.
 */
package io.jshmem.runtime.message;
