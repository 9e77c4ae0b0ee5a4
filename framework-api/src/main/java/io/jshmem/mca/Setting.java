package io.jshmem.mca;

/**
 * One setting as it stands after merging.
 *
 * @param key the dotted key, without {@code jshmem}
 * @param value its value as text
 * @param source where the value was given, such as {@code --mca} or a file and line
 * @param isDefault whether nobody set it
 * @param defaultValue its value in {@code reference.conf}
 * @param description the comment above it there
 */
public record Setting(
        String key, String value, String source, boolean isDefault, String defaultValue, String description) {

    static Setting ofDefault(String key, String value, String source, String description) {
        return new Setting(key, value, source, true, value, description);
    }

    Setting setBy(Assignment assignment) {
        return new Setting(key, assignment.value(), assignment.source(), false, defaultValue, description);
    }
}
