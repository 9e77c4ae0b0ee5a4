package io.jshmem.launcher.job;

import io.jshmem.runtime.local.Ticket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A job to run.
 *
 * @param pes how many PEs
 * @param command the command of the PE that holds a ticket
 * @param variables what to add to the PEs' environment
 * @param scratch where to make the private directory of the control socket
 * @param tagOutput whether each line of output starts with its PE
 * @param outputFolder where each PE's output is written as well
 * @param gracePeriod how long PEs may go on after a failure, until they join and name their own
 * @param timeout when to end the job; zero for never
 */
public record JobSpec(
        int pes,
        Function<Ticket, List<String>> command,
        Map<String, String> variables,
        Path scratch,
        boolean tagOutput,
        @Nullable Path outputFolder,
        Duration gracePeriod,
        Duration timeout) {}
