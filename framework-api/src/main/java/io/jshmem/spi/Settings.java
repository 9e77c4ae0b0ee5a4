package io.jshmem.spi;

import java.time.Duration;

/**
 * The merged settings. Keys are dotted and leave out {@code jshmem}, as in {@code spml.ucx.priority}. A value of the
 * wrong form is a {@link SetupException} that names its source.
 */
public interface Settings {
    /** The value as text. */
    String getString(String key);

    /** A switch: true, false, on, off, yes, no, 1 or 0. */
    boolean getBoolean(String key);

    /** A whole number from {@code min} to {@code max}. */
    int getInt(String key, int min, int max);

    /** A size in bytes, such as {@code 64M}; suffixes are powers of 1024. */
    long getBytes(String key);

    /** A duration such as {@code 500ms}; a bare number counts seconds. */
    Duration getDuration(String key);

    /** Whether nobody set the key, so that its value is the one in {@code reference.conf}. */
    boolean isDefault(String key);

    /** An exception to throw that names the key, its value, its source and {@code problem}. */
    SetupException invalid(String key, String problem);
}
