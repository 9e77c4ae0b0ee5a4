package io.jshmem.runtime.rma;

/**
 * On whose behalf a request is appended to a batch.
 *
 * @param failures who hears of a refusal
 * @param leavesIt whether the caller returns without sending the batch, so that the clerk must see to it
 */
record Caller(FirstFailure failures, boolean leavesIt) {}
