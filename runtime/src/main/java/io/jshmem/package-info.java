/**
 * OpenSHMEM 1.6 for Java. Start at {@link io.jshmem.Shmem}.
 *
 * <p>Lengths and indices count elements. Any thread may call anything. What the specification leaves undefined is an
 * exception wherever it can be detected, thrown before any byte moves. A <em>collective</em> call is made by all members
 * of a team, in the same order; if they differ, all get a {@link io.jshmem.CollectiveMismatchException} and nothing has
 * changed.
 */
package io.jshmem;
