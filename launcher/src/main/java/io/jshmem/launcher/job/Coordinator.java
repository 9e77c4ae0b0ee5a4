package io.jshmem.launcher.job;

import io.jshmem.runtime.control.ControlConnection;
import io.jshmem.runtime.control.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The launcher's side of the control protocol: it runs the fences, and sees when a PE has failed. */
final class Coordinator implements ControlServer.Listener {
    private static final int TIMED_OUT = 124;

    private final List<PeStatus> pes;
    private final EventLoop loop;
    private final JobEnding ending;
    private final HangWatch hangs;
    private final List<Message> published = new ArrayList<>();
    private int mostJoins;
    private boolean fenceOpen;
    private @Nullable WaitSurvey atTimeout;

    Coordinator(List<PeStatus> pes, EventLoop loop, JobEnding ending, Console console) {
        this.pes = pes;
        this.loop = loop;
        this.ending = ending;
        this.hangs = new HangWatch(pes, loop, ending, console);
    }

    @Override
    public void connected(int rank, ControlConnection connection) {
        loop.post(() -> {
            pes.get(rank).connection = connection;
            connection.send(new Message.Hello(rank));
        });
    }

    @Override
    public void received(int rank, Message message) {
        loop.post(() -> handle(pes.get(rank), message));
    }

    @Override
    public void disconnected(int rank) {
        loop.post(() -> {
            pes.get(rank).connection = null;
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
            atTimeout = new WaitSurvey(
                    pes,
                    survey -> ending.abort(
                            TIMED_OUT,
                            "the job ran into its --timeout of " + Words.duration(timeout) + survey.table()));
            atTimeout.start(loop);
        });
    }

    private void handle(PeStatus pe, Message message) {
        switch (message) {
            case Message.Join join -> join(pe, join);
            case Message.Publish publish -> published.add(publish);
            case Message.Fence _ -> fence(pe);
            case Message.Finish _ -> pe.inJob = false;
            case Message.Leave _ -> ending.failed(pe, "left the job without shutting down", 1);
            case Message.Exit exit -> ending.globalExit(pe, exit.status());
            case Message.Threw threw -> ending.threw(pe, threw);
            case Message.Stalled stalled -> hangs.stalled(pe, stalled.stalled());
            case Message.Waiting waiting -> {
                hangs.answer(pe, waiting.what());
                if (atTimeout != null) {
                    atTimeout.answer(pe, waiting.what());
                }
            }
            case Message.Hello _,
                    Message.PeerFailed _,
                    Message.Query _,
                    Message.Lookup _,
                    Message.TimedOut _,
                    Message.Refused _ -> ending.failed(pe, "sent a control message out of turn", 1);
        }
    }

    private void join(PeStatus pe, Message.Join join) {
        pe.joins++;
        pe.inJob = true;
        ending.setGracePeriod(join.gracePeriod());
        hangs.setThreshold(join.hangReport());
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

    private void fence(PeStatus arrived) {
        arrived.inFence = true;
        if (!fenceOpen) {
            fenceOpen = true;
            hangs.fenceBegan();
        }
        for (PeStatus pe : pes) {
            if (!pe.inFence) {
                return;
            }
        }
        published.add(new Message.Fence());
        for (PeStatus pe : pes) {
            pe.inFence = false;
            published.forEach(pe::send);
        }
        published.clear();
        fenceOpen = false;
        hangs.fenceEnded();
    }

    private void judge(PeStatus pe) {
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
