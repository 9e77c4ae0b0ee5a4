package io.jshmem.runtime.message;

import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.WholeArrays;
import org.jspecify.annotations.Nullable;

/** Messages from one member that lie ready: those of one parcel, or one long one. */
public final class Letter {
    /** The sender's number in the team. */
    public final int from;

    public final byte[] bytes;

    /** Where the next message starts. It moves on before a message is decoded, so one that fails is not met again. */
    public int at;

    public final int end;

    final @Nullable Parcel parcel;

    /** A long message that is an array itself. */
    final @Nullable Object array;

    /** The messages that have not been taken. */
    int left;

    /** What it holds of the PE's backlog. */
    long backlogBytes;

    Letter(int from, Parcel parcel, int count) {
        this.from = from;
        this.parcel = parcel;
        bytes = parcel.bytes();
        at = MailFormat.MESSAGES;
        end = parcel.length();
        array = null;
        left = count;
    }

    Letter(int from, Object whole, int kind, int length) {
        this.from = from;
        boolean encoded = kind == WholeArrays.ENCODED;
        parcel = null;
        bytes = encoded ? (byte[]) whole : new byte[0];
        end = bytes.length;
        array = encoded ? null : whole;
        left = 1;
        backlogBytes = length;
    }
}
