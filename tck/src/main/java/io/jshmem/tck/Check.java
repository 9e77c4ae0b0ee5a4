package io.jshmem.tck;

import io.jshmem.spi.ComponentModule;
import java.util.function.Consumer;

/** A rule, and what every PE does to test it. */
record Check<M extends ComponentModule>(Rule rule, Consumer<KitPe<M>> body) {
    Check(String number, String text, Consumer<KitPe<M>> body) {
        this(new Rule(number, text), body);
    }
}
