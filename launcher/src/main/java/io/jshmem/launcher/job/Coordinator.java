package io.jshmem.launcher.job;

import io.jshmem.runtime.local.Link;
import io.jshmem.runtime.local.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The launcher's side of the control protocol: it runs the fences, and sees when a PE has failed or all hang. */
final class Coordinator implements ControlServer.Listener {
    private static final int TIMED_OUT = 124;

    private final List<Pe> pes;
    private final EventLoop loop;
    private final Ending ending;
    private final Console console;
    private final List<Message> published = new ArrayList<>();
    private int mostJoins;
    private @Nullable RollCall rollCall;

    Coordinator(List<Pe> pes, EventLoop loop, Ending ending, Console console) {
        this.pes = pes;
        this.loop = loop;
        this.ending = ending;
        this.console = console;
    }

    @Override
    public void connected(int rank, Link link) {
        loop.post(() -> {
            pes.get(rank).link = link;
            link.send(new Message.Hello(rank));
        });
    }

    @Override
    public void received(int rank, Message message) {
        loop.post(() -> handle(pes.get(rank), message));
    }

    @Override
    public void disconnected(int rank) {
        loop.post(() -> {
            pes.get(rank).link = null;
            judge(pes.get(rank));
        });
    }

    /** For any thread. */
    void exited(int rank, int status) {
        loop.post(() -> {
            pes.get(rank).exitStatus = status;
            judge(pes.get(rank));
        });
    }

    void timeOutAfter(Duration timeout) {
        loop.after(timeout, () -> {
            rollCall = new RollCall(
                    pes,
                    call -> ending.abort(
                            TIMED_OUT, "the job ran into its --timeout of " + Words.duration(timeout) + call.table()));
            rollCall.start(loop);
        });
    }

    private void handle(Pe pe, Message message) {
        switch (message) {
            case Message.Join join -> join(pe, join);
            case Message.Publish publish -> published.add(publish);
            case Message.Fence _ -> fence(pe);
            case Message.Finish _ -> pe.inJob = false;
            case Message.Leave _ -> ending.failed(pe, "left the job without shutting down", 1);
            case Message.Exit exit -> ending.globalExit(pe, exit.status());
            case Message.Threw threw -> ending.threw(pe, threw);
            case Message.Stalled stalled -> stalled(pe, stalled.stalled());
            case Message.Waiting waiting -> {
                if (rollCall != null) {
                    rollCall.answer(pe, waiting.what());
                }
            }
            case Message.Hello _, Message.PeerFailed _, Message.Query _ ->
                ending.failed(pe, "sent a control message out of turn", 1);
        }
    }

    private void join(Pe pe, Message.Join join) {
        pe.joins++;
        pe.inJob = true;
        ending.setGracePeriod(join.gracePeriod());
        if (pe.joins > mostJoins) {
            mostJoins = pe.joins;
            int round = pe.joins;
            pes.forEach(this::judge);
            if (join.startupTimeout().isPositive()) {
                loop.after(join.startupTimeout(), () -> checkAllJoined(round, join.startupTimeout()));
            }
        }
    }

    private void checkAllJoined(int round, Duration timeout) {
        List<Integer> missing =
                pes.stream().filter(pe -> pe.joins < round).map(pe -> pe.rank).toList();
        if (!missing.isEmpty()) {
            ending.failed(
                    pes.get(missing.getFirst()),
                    Words.pes(missing) + " did not join the job within " + Words.duration(timeout)
                            + " of the first PE. Raise runtime.startup-timeout if that is too short.",
                    1);
        }
    }

    private void fence(Pe arrived) {
        arrived.inFence = true;
        for (Pe pe : pes) {
            if (!pe.inFence) {
                return;
            }
        }
        published.add(new Message.Fence());
        for (Pe pe : pes) {
            pe.inFence = false;
            published.forEach(pe::send);
        }
        published.clear();
    }

    private void stalled(Pe pe, boolean stalled) {
        boolean news = stalled && !pe.stalled;
        pe.stalled = stalled;
        // A PE in a fence waits for the others too, though its watchdog cannot see that.
        if (news && rollCall == null && pes.stream().allMatch(each -> each.stalled || each.inFence)) {
            rollCall = new RollCall(pes, this::reportHang);
            rollCall.start(loop);
        }
    }

    @SuppressWarnings("ReferenceEquality") // The time-out may have put its own roll call in this one's place.
    private void reportHang(RollCall call) {
        if (rollCall == call) {
            rollCall = null;
            if (call.allWait() && !ending.begun()) {
                console.say("every PE has waited for longer than runtime.hang-report" + call.table());
            }
        }
    }

    private void judge(Pe pe) {
        Integer status = pe.exitStatus;
        if (status == null || !pe.ended()) {
            return;
        }
        if (status != 0) {
            ending.failed(pe, Words.exit(status), status);
        } else if (pe.inJob) {
            ending.failed(pe, "ended without calling shutdown()", 1);
        } else if (pe.joins < mostJoins) {
            ending.failed(pe, "ended without joining the job", 1);
        }
    }
}
