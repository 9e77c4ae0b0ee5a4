package io.jshmem.runtime.message;

import io.jshmem.runtime.link.Parcel;

/**
 * The bytes of a parcel of mail. Messages whose size varies each start with their length.
 *
 * <pre>
 * | link's header | mailbox:8 | sender's rank:4 | its finished drains:4 | credit returned:4 | count:4 | messages |
 * </pre>
 *
 * A message that no parcel holds travels in pieces. The first starts with its length and the kind of its array.
 */
final class MailFormat {
    static final int MAILBOX = Parcel.BODY;
    static final int RANK = MAILBOX + Long.BYTES;
    static final int EPOCH = RANK + Integer.BYTES;
    static final int CREDIT = EPOCH + Integer.BYTES;
    static final int COUNT = CREDIT + Integer.BYTES;
    static final int MESSAGES = COUNT + Integer.BYTES;
    static final int WHOLE_LENGTH = MESSAGES;
    static final int ARRAY_KIND = WHOLE_LENGTH + Integer.BYTES;
    static final int FIRST_BYTES = ARRAY_KIND + Integer.BYTES;

    // In place of a count.
    static final int ONLY_CREDIT = 0;
    static final int FIRST_PIECE = -1;
    static final int LATER_PIECE = -2;

    /** What the objects around a parcel take, so that a flood of tiny ones is bounded too. */
    private static final int OVERHEAD = 128;

    private MailFormat() {}

    /** The credit that a parcel uses. */
    static int cost(int length) {
        return length + OVERHEAD;
    }
}
