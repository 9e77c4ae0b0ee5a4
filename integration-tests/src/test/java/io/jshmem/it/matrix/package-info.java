/**
 * The behaviour of package {@code io.jshmem}, written once and run on every kind of job.
 *
 * <p>A <em>case</em> is a static method, not private, that takes a {@code Shmem}; every PE runs it. It must be a correct
 * OpenSHMEM program on any transport, free what it allocates, and stay cheap at 20 µs an operation. A {@link
 * io.jshmem.it.matrix.Column} is one kind of job, and makes a JUnit result of each case:
 *
 * <pre>{@code
 * @TestFactory
 * DynamicNode windowsOverUcx() {
 *     return Column.processes(4).set("spml", "ucx").under(Checkout.tool("loopback-only")).only(WindowCases.class).tests();
 * }
 * }</pre>
 *
 * <p>{@code -Dmatrix.cases=REGEX} narrows every column to the cases whose {@code Class.method} contains a match, and
 * {@code -Dmatrix.seed=N} changes the random programs.
 */
package io.jshmem.it.matrix;
