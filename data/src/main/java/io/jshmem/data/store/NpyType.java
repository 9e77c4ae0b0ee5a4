package io.jshmem.data.store;

import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The element types of a checkpoint, with NumPy's names for them. All are stored little-endian. */
public enum NpyType {
    DOUBLE("<f8", ValueLayout.JAVA_DOUBLE),
    LONG("<i8", ValueLayout.JAVA_LONG),
    FLOAT("<f4", ValueLayout.JAVA_FLOAT),
    INT("<i4", ValueLayout.JAVA_INT);

    final String descr;

    @SuppressWarnings("ImmutableEnumChecker") // Layouts are immutable.
    final ValueLayout layout;

    NpyType(String descr, ValueLayout layout) {
        this.descr = descr;
        this.layout = layout.withOrder(ByteOrder.LITTLE_ENDIAN);
    }

    static Optional<NpyType> ofDescr(String descr) {
        return Arrays.stream(values()).filter(type -> type.descr.equals(descr)).findFirst();
    }

    public int bytes() {
        return (int) layout.byteSize();
    }

    /** As Java would declare an array of this length. */
    public String describe(long length) {
        return name().toLowerCase(Locale.ROOT) + "[" + length + "]";
    }
}
