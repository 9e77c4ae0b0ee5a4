package io.jshmem.launcher.job;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Prints the hang report when no PE can go on: each has waited for long, or is frozen. A frozen PE cannot say so, and
 * all are therefore asked again and again for as long as any has waited for long.
 */
final class HangWatch {
    private static final Duration BETWEEN_SURVEYS = Duration.ofSeconds(1);

    private final List<PeStatus> pes;
    private final EventLoop loop;
    private final JobEnding ending;
    private final Console console;
    private Duration threshold = Duration.ZERO;
    private @Nullable WaitSurvey survey;
    private boolean repeatDue;
    private boolean reported;
    private long fencesEnded;
    private boolean fenceOverdue;

    HangWatch(List<PeStatus> pes, EventLoop loop, JobEnding ending, Console console) {
        this.pes = pes;
        this.loop = loop;
        this.ending = ending;
        this.console = console;
    }

    /** The value of {@code runtime.hang-report}. */
    void setThreshold(Duration threshold) {
        this.threshold = threshold;
    }

    void stalled(PeStatus pe, boolean stalled) {
        if (pe.stalled != stalled) {
            pe.stalled = stalled;
            reported = false;
            look();
        }
    }

    /** A PE in a fence waits too, though its own watchdog cannot see that. */
    void fenceBegan() {
        long fence = fencesEnded;
        if (threshold.isPositive()) {
            loop.after(threshold, () -> {
                if (fencesEnded == fence) {
                    fenceOverdue = true;
                    look();
                }
            });
        }
    }

    void fenceEnded() {
        fencesEnded++;
        fenceOverdue = false;
        reported = false;
    }

    void answer(PeStatus pe, Optional<String> what) {
        if (survey != null) {
            survey.answer(pe, what);
        }
    }

    private void look() {
        if (survey == null && !reported && !ending.begun() && (fenceOverdue || anyStalled())) {
            survey = new WaitSurvey(pes, this::judge);
            survey.start(loop);
        }
    }

    private void judge(WaitSurvey answers) {
        survey = null;
        boolean anyFrozen = pes.stream().anyMatch(answers::isFrozen);
        boolean allHeld = pes.stream()
                .allMatch(pe -> pe.inFence || answers.isFrozen(pe) || (pe.stalled && !answers.computes(pe)));
        if (allHeld && (anyStalled() || (fenceOverdue && anyFrozen)) && !ending.begun()) {
            reported = true;
            console.say("every PE has waited for longer than runtime.hang-report"
                    + (anyFrozen ? ", or does not answer" : "") + answers.table());
        } else if (!repeatDue) {
            repeatDue = true;
            loop.after(BETWEEN_SURVEYS, () -> {
                repeatDue = false;
                look();
            });
        }
    }

    private boolean anyStalled() {
        return pes.stream().anyMatch(pe -> pe.stalled);
    }
}
