package io.jshmem.runtime.message;

import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.runtime.team.Members;
import org.jspecify.annotations.Nullable;

/**
 * What all outboxes of one mailbox share.
 *
 * @param load the bytes of messages in a full parcel
 */
record Postage(
        long mailboxId,
        Members members,
        int load,
        Links links,
        @Nullable Profile profile) {
    private static final int ALL_WINDOWS_BYTES = 16 << 20;

    /** Less than a shelf holds, so that no parcel waits for room there. */
    private static final int NEAR_WINDOW_BYTES = 192 << 10;

    private static final int FAR_WINDOW_BYTES = 1 << 20;

    /** The credit between two members, which both compute alike: two parcels at least. */
    int windowTo(int pe) {
        int most = links.isFar(pe) ? FAR_WINDOW_BYTES : NEAR_WINDOW_BYTES;
        return Math.clamp(ALL_WINDOWS_BYTES / members.size(), 2 * MailFormat.cost(load + Links.HEADER_ROOM), most);
    }
}
