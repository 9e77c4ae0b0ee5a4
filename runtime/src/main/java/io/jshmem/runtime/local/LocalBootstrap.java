package io.jshmem.runtime.local;

import io.jshmem.runtime.control.ControlConnection;
import io.jshmem.runtime.control.CoordinatedBootstrap;
import io.jshmem.runtime.control.Message;
import io.jshmem.spi.Settings;
import jakarta.inject.Inject;
import java.util.Optional;

/** One job's use of the connection to the launcher. All PEs share a node, so each gets every value with the fence. */
final class LocalBootstrap extends CoordinatedBootstrap {
    private final Ticket ticket = Ticket.ofThisProcess().orElseThrow();
    private final LauncherConnection launcher = LauncherConnection.open(ticket);
    private boolean finished;
    private boolean closed;

    @Inject
    LocalBootstrap(Settings settings) {
        Message join = new Message.Join(
                settings.getDuration("runtime.startup-timeout"),
                settings.getDuration("runtime.grace-period"),
                settings.getDuration("runtime.hang-report"));
        launcher.enter(this);
        connection().send(join);
    }

    @Override
    protected ControlConnection connection() {
        return launcher.connection();
    }

    @Override
    protected boolean looksUpOnDemand() {
        return false;
    }

    @Override
    public int rank() {
        return ticket.rank();
    }

    @Override
    public int size() {
        return ticket.size();
    }

    @Override
    public void fail(Throwable cause) {
        launcher.report(cause);
    }

    @Override
    public void finish() {
        finished = true;
        connection().sendNow(new Message.Finish());
    }

    @Override
    public void stalled(Optional<String> waitingFor) {
        connection().send(new Message.Stalled(waitingFor.isPresent()));
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        launcher.leave();
        if (!finished) {
            connection().sendNow(new Message.Leave());
        }
    }
}
