package io.jshmem.os;

/** The machine's memory. */
public final class PhysicalMemory {
    static final int SC_PHYS_PAGES = 85;

    private PhysicalMemory() {}

    /** All of it, used or not. */
    public static long byteSize() {
        return LibcFunction.returningLong("sysconf").call(SC_PHYS_PAGES) * Mappings.PAGE_SIZE;
    }
}
