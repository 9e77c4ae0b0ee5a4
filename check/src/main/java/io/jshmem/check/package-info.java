/**
 * {@code jshmem check}: a job that says what each node chose, tests what a network card could get wrong, and measures the
 * links. PE 0 prints each line as soon as it is known, so a job that hangs or dies still leaves a page.
 */
package io.jshmem.check;
