package io.jshmem.os;

import java.util.concurrent.atomic.AtomicBoolean;

/** Tells the user of a fall-back that costs speed, the first time that a PE takes it. */
public final class Warning {
    private final int myPe;
    private final AtomicBoolean given = new AtomicBoolean();

    /** One kind of warning, of one PE. */
    public Warning(int myPe) {
        this.myPe = myPe;
    }

    /** {@code text} says what is slower now, why, and what cures it. */
    public void giveOnce(String text) {
        if (!given.getAndSet(true)) {
            System.err.println("jshmem: warning: PE " + myPe + ": " + text);
        }
    }
}
