package io.jshmem.mca;

import io.jshmem.shaded.guice.Guice;
import io.jshmem.spi.ComponentException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.BiConsumer;

/** On the module path, lets our copy of Guice into the packages that components open for being built. */
final class ModuleAccess {
    /** The name of the module {@code guice-alias}. */
    private static final String ALIAS = "com.google.guice";

    private ModuleAccess() {}

    /** It covers the class's whole layer, since a constructor may ask for classes of other modules. */
    static void grant(Class<?> moduleClass) {
        ModuleLayer layer = moduleClass.getModule().getLayer();
        if (layer == null) {
            return;
        }
        Module guice = Guice.class.getModule();
        List<BiConsumer<Module, Module>> aliases = aliases(layer);
        for (Module module : layer.modules()) {
            for (String name : module.getPackages()) {
                if (module.isOpen(name, ModuleAccess.class.getModule())) {
                    module.addOpens(name, guice);
                }
            }
            aliases.forEach(alias -> alias.accept(module, guice));
        }
        if (!moduleClass.getModule().isExported(moduleClass.getPackageName(), guice)) {
            throw new ComponentException("Cannot build " + moduleClass.getName() + ": its package is closed."
                    + " Write \"opens " + moduleClass.getPackageName() + " to io.jshmem.framework;\" in its"
                    + " module-info.java, or start Java with --add-opens "
                    + moduleClass.getModule().getName() + "/" + moduleClass.getPackageName() + "=io.jshmem.framework");
        }
    }

    /** The service is a type of the JDK's, so that neither module needs the other. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    private static List<BiConsumer<Module, Module>> aliases(ModuleLayer layer) {
        return ServiceLoader.load(layer, BiConsumer.class).stream()
                .filter(provider -> ALIAS.equals(provider.type().getModule().getName()))
                .map(provider -> (BiConsumer<Module, Module>) provider.get())
                .toList();
    }
}
