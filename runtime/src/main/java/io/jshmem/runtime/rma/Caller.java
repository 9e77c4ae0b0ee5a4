package io.jshmem.runtime.rma;

/**
 * On whose behalf a request is appended to a batch.
 *
 * @param failures who hears of a refusal
 * @param staysBuffered whether the caller returns without sending the batch, so that the progress thread must see to it
 */
record Caller(FirstFailure failures, boolean staysBuffered) {}
