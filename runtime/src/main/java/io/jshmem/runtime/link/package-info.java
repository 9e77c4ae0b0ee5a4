/**
 * A link carries parcels, in order, between two PEs: by the transport's messenger, or else through a ring in the sender's
 * memory. The sender writes a parcel in place, and the receiver reads it where it lies. Mail and collectives each have a
 * {@link io.jshmem.runtime.link.Flow} on the link, which adds credit and posted receives; batches use it bare.
 */
package io.jshmem.runtime.link;
