package io.jshmem.mtl.psm;

/** What peers may do to a region, or what a request needs. */
enum Rights {
    NONE(false, false),
    READ(true, false),
    WRITE(false, true),
    READ_WRITE(true, true);

    private final boolean read;
    private final boolean write;

    Rights(boolean read, boolean write) {
        this.read = read;
        this.write = write;
    }

    boolean include(Rights needed) {
        return (read || !needed.read) && (write || !needed.write);
    }
}
