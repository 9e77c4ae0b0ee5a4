package io.jshmem.mca;

/** A value that some source gives to a key, with the key spelled as it was there. */
record Assignment(String key, String value, String source) {
    Assignment {
        key = key.strip();
        value = value.strip();
    }
}
