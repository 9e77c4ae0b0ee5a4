package io.jshmem.runtime.profile;

/** Why a PE waits. The profile's page lists the causes in this order. */
public enum WaitCause {
    COLLECTIVE,
    VALUE,
    LOCK,
    TRANSPORT,
    MAIL
}
