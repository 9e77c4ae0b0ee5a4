package io.jshmem.launcher;

import java.util.ArrayList;
import java.util.List;

/** What the launcher tells the PEs' compilers. They share their cores with PEs that spin, so their time is the job's. */
final class JitDefaults {
    /**
     * Where the runtime's paths meet. Each is long, and runs once for a parcel or a wait. Inlined, it would be compiled
     * again into every caller, the program's own loops too, which takes the optimising compiler seconds.
     */
    static final List<String> COMPILED_ONCE = List.of(
            "progress.ProgressLoop::keepWaiting",
            "progress.ProgressLoop::progress",
            "progress.ProgressLoop::sleep",
            "link.Links::send",
            "link.Links::serve",
            "link.Links::dispatch",
            "link.Links::hasArrivals",
            "link.Conversation::write",
            "link.Conversation$Source::read",
            "rma.Batch::send",
            "rma.Batches::keepPace",
            "rma.Batches::complete",
            "rma.BatchingChannel::quiet",
            "message.PostOffice::flush",
            "message.PostedMail::sendQueued",
            "message.PostedMail::transmit",
            "message.Inbox::collect",
            "message.Inbox::setAside",
            "message.MailboxState::poll",
            "message.MailboxState::await",
            "message.MailboxState::handleArrived",
            "message.Drains::*",
            "team.LeaderExchange::*",
            "team.TeamFrames::*");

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
            options.add("-XX:CompileCommand=dontinline,io.jshmem.runtime.".concat(method));
        }
        return options;
    }
}
