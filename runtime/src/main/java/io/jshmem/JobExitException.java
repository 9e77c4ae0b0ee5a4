package io.jshmem;

/** A PE called {@link Shmem#globalExit} in a job whose PEs are threads, where ending the JVM would be too much. */
public final class JobExitException extends ShmemException {
    private static final long serialVersionUID = 1;

    private final int status;

    /** For {@code globalExit(status)}. */
    public JobExitException(int status) {
        super("The job was ended by globalExit(" + status + ")");
        this.status = status;
    }

    /** The status that was passed. */
    public int status() {
        return status;
    }
}
