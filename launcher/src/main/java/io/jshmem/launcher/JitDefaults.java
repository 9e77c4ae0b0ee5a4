package io.jshmem.launcher;

import java.util.ArrayList;
import java.util.List;

/** What the launcher tells the PEs' compilers. They share their cores with PEs that spin, so their time is the job's. */
final class JitDefaults {
    /**
     * Where the runtime's paths meet. Each is long, and runs once for a parcel, a wait or an operation that is not mapped. Inlined, it would be compiled
     * again into every caller, the program's own loops too, which takes the optimising compiler seconds.
     */
    static final List<String> COMPILED_ONCE = List.of(
            // With these inlined, a view's methods are too large to inline, and the view must be allocated.
            "Target::load",
            "Target::store",
            "Target::atomic",
            "Target::post",
            "Target::addFloating",
            "os.Futex::*",
            "runtime.progress.ProgressLoop::await",
            "runtime.progress.ProgressLoop::keepWaiting",
            "runtime.progress.ProgressLoop::progress",
            "runtime.progress.ProgressLoop::sleep",
            "runtime.link.Links::send",
            "runtime.link.Links::serve",
            "runtime.link.Links::dispatch",
            "runtime.link.Links::hasArrivals",
            "runtime.link.Conversation::write",
            "runtime.link.Conversation$Source::read",
            "runtime.rma.Batch::send",
            "runtime.rma.Batches::keepPace",
            "runtime.rma.Batches::complete",
            "runtime.rma.BatchingChannel::quiet",
            "runtime.message.PostOffice::flush",
            "runtime.message.PostedMail::sendQueued",
            "runtime.message.PostedMail::transmit",
            "runtime.message.Inbox::collect",
            "runtime.message.Inbox::setAside",
            "runtime.message.MailboxState::poll",
            "runtime.message.MailboxState::await",
            "runtime.message.MailboxState::handleArrived",
            "runtime.message.Drains::*",
            "runtime.team.Rounds::conclude",
            "runtime.team.LeaderExchange::*",
            "runtime.team.TeamFrames::*");

    private JitDefaults() {}

    static List<String> options() {
        List<String> options = new ArrayList<>(List.of(
                // The JIT first looks at a method after 2048 calls, not 128, and so leaves start-up code alone.
                "-XX:Tier0InvokeNotifyFreqLog=11",
                // A long loop then finds its optimised code sooner.
                "-XX:Tier3BackedgeNotifyFreqLog=8",
                "-XX:CompileCommand=quiet",
                // A codec makes records here. Left to a profile that all callers share, it is at times not inlined,
                // and then every message is allocated.
                "-XX:CompileCommand=inline,java.lang.invoke.DirectMethodHandle::allocateInstance",
                // Linking lambdas and native calls makes this code look hot, though it hardly runs after start-up.
                "-XX:CompileCommand=CompileThresholdScaling,jdk.internal.classfile.*::*,10.0"));
        for (String method : COMPILED_ONCE) {
            options.add("-XX:CompileCommand=dontinline,io.jshmem.".concat(method));
        }
        return options;
    }
}
