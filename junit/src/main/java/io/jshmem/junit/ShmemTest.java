package io.jshmem.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test method on every PE of a job whose PEs are threads of this JVM. Each gets its own {@link io.jshmem.Shmem}
 * as a parameter; they share the test instance and all other parameters.
 *
 * {@snippet :
 * @ShmemTest(pes = {1, 2, 4})
 * void sums(Shmem shmem) {
 *     assertEquals(shmem.nPes(), shmem.world().allReduce(Op.SUM, 1L));
 * }
 * }
 *
 * <p>The first PE to throw fails the test, with its number, and the others' waits end.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(ShmemExtension.class)
@SuppressWarnings("exports") // JUnit builds the extension by reflection, and it is no part of the contract
public @interface ShmemTest {
    /** The {@link #seed()} that stands for a new one in each run. */
    long ANY_SEED = Long.MIN_VALUE;

    /** The sizes of the jobs. Each is a test of its own. */
    int[] pes() default 2;

    /** Settings of the job, each as {@code key=value}. */
    String[] settings() default {};

    /** Whether to delay and reorder what the specification allows, so that a missing fence or quiet shows. */
    boolean checkOrdering() default false;

    /** The seed of the order check, as a failure names it. Giving one turns the check on. */
    long seed() default ANY_SEED;

    /**
     * How long one job may take, such as {@code 500ms} or {@code 5m}; {@code 0} for ever. Then the test fails with a
     * table of where each PE waits. There is no limit in a JVM that was started for a debugger.
     */
    String timeout() default "60s";
}
