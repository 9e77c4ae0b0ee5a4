/**
 * Links carry numbered parcels, in order, between two PEs. Mail, batches, ballots with data, and windows that no card
 * can register all travel so. A parcel goes by the transport's messenger, or else over a shelf in the sender's memory.
 */
package io.jshmem.runtime.link;
