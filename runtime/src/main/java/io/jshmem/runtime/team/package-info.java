/**
 * Teams and their rounds. In a round every member casts a ballot, and all learn whether they agree and what the ballots
 * add up to. Small data is attached to the ballots; the rest goes over the team's links once the members have agreed.
 */
package io.jshmem.runtime.team;
