module org.example.app {
    requires io.jshmem;
}
