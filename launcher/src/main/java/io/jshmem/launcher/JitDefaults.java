package io.jshmem.launcher;

import java.util.ArrayList;
import java.util.List;

/** What the launcher tells the PEs' compilers. They share their cores with PEs that spin, so their time is the job's. */
final class JitDefaults {
    /**
     * Where the runtime's paths meet, and where they touch memory or native code, which the JDK does in much code. Inlined,
     * each would be compiled again into every caller, the program's own loops too, which takes the compilers seconds.
     * Without these, the first 200,000 round trips by put take 255 ms, not 175.
     */
    static final List<String> COMPILED_ONCE = List.of(
            // With these inlined, a view's methods are too large to inline, and the view must be allocated.
            "Target::load",
            "Target::loadLater",
            "Target::store",
            "Target::atomic",
            "Target::post",
            "Target::addFloating",
            "SymmetricIntegers::acquire",
            "SymmetricIntegers::awaitValue",
            "Shmem::barrierAll",
            "os.Futex::*",
            "os.LibcFunction::call",
            "os.NativeFunction::call(JJJJJJJJJ)J",
            "runtime.progress.Bell::sleepUnless",
            "runtime.team.Rounds::cast",
            "runtime.team.Rounds::conclude");

    /**
     * The long waits, whose time goes to the clock and the kernel, so the optimising compiler has nothing to gain. With this
     * list and the next, the first 500,000 turns of mail and all-reduces take 0.95 s, not 1.45.
     */
    static final List<String> NEVER_OPTIMISED = List.of(
            "runtime.progress.ProgressLoop::keepWaiting",
            "runtime.progress.ProgressLoop::progress",
            "runtime.progress.ProgressLoop::yieldCore",
            "runtime.progress.ProgressLoop::sleep");

    /** The parts of a team's round. Each would be optimised by itself first, and then again within its caller. */
    static final List<String> OPTIMISED_IN_CALLERS = List.of(
            "runtime.progress.Bell::ring",
            "runtime.team.Ballot::*",
            "runtime.team.Rounds::gather",
            "runtime.team.TeamState::begin",
            "runtime.team.TeamState::barrier",
            "runtime.team.TeamState::leave",
            "runtime.team.TeamVoting::agree",
            "runtime.team.TeamVoting::round");

    /** What waiting programs call in loops. Compiled early, the first 200,000 barriers take 130 ms, not 230. */
    static final List<String> COMPILED_EARLY =
            List.of("Shmem::*", "Team::*", "runtime.link.*::*", "runtime.progress.*::*", "runtime.team.*::*");

    private JitDefaults() {}

    static List<String> options() {
        List<String> options = new ArrayList<>(List.of(
                // The JIT first looks at a method after 2048 calls, not 128, and so leaves start-up code alone:
                // a hello takes 0.63 s, not 0.73.
                "-XX:Tier0InvokeNotifyFreqLog=11",
                // An outer loop then finds its optimised code sooner: a stencil written in one method takes 1.6 s, not
                // 2.5.
                "-XX:Tier3BackedgeNotifyFreqLog=8",
                "-XX:CompileCommand=quiet"));
        command(options, "dontinline", COMPILED_ONCE, "");
        command(options, "dontinline", NEVER_OPTIMISED, "");
        // The optimising compiler gives up at once, and the method keeps the quick compiler's code, without counters.
        command(options, "MaxNodeLimit", NEVER_OPTIMISED, ",1");
        command(options, "MaxNodeLimit", OPTIMISED_IN_CALLERS, ",1");
        command(options, "CompileThresholdScaling", COMPILED_EARLY, ",0.125");
        return options;
    }

    private static void command(List<String> options, String name, List<String> methods, String value) {
        for (String method : methods) {
            options.add("-XX:CompileCommand=" + name + ",io.jshmem." + method + value);
        }
    }
}
