/** The allocator {@code buddy}. */
module org.example.buddy {
    requires io.jshmem.framework;

    opens org.example.buddy to
            io.jshmem.framework;

    provides io.jshmem.spi.memheap.MemheapComponent with
            org.example.buddy.BuddyComponent;
}
