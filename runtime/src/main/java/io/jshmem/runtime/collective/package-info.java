/**
 * The collectives that carry data. Each is written once, over an {@link io.jshmem.runtime.collective.Operand}, and picks
 * one of three ways, alike on every member: attached to the ballots, read in place from the neighbours' symmetric
 * memory ({@code InPlace}), or over links ({@code Pipelines}). The caller has entered the team and checked the arguments.
 * A dest is written only after the members have agreed, so it is untouched until its owner has entered.
 */
package io.jshmem.runtime.collective;
