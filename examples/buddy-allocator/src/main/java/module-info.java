/** The allocator {@code buddy}. */
module org.example.buddy {
    requires io.jshmem.framework;

    opens org.example.buddy to
            com.google.guice;

    provides io.jshmem.spi.memheap.MemheapComponent with
            org.example.buddy.BuddyComponent;
}
