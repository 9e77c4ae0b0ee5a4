package io.jshmem.runtime.progress;

/** The program's own code that a wait runs meanwhile, such as a mailbox's receiver. It may wait in turn. */
public interface SideWork {
    boolean isDue();

    void run();
}
