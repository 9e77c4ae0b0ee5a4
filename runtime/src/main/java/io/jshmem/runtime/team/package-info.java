/**
 * Teams and their rounds. In a round every member casts a ballot, and all learn whether they agree and what the ballots
 * add up to.
 */
package io.jshmem.runtime.team;
