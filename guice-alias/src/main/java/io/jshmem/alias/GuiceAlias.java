package io.jshmem.alias;

import java.util.function.BiConsumer;

/** Opens to jshmem's own copy of Guice whatever a module has opened to {@code com.google.guice}. */
public final class GuiceAlias implements BiConsumer<Module, Module> {
    /** For {@link java.util.ServiceLoader}. */
    public GuiceAlias() {}

    @Override
    public void accept(Module component, Module guice) {
        for (String name : component.getPackages()) {
            if (component.isOpen(name, GuiceAlias.class.getModule())) {
                component.addOpens(name, guice);
            }
        }
    }
}
