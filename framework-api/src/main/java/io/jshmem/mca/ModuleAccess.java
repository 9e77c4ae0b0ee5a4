package io.jshmem.mca;

import io.jshmem.shaded.guice.Guice;
import io.jshmem.spi.ComponentException;

/** On the module path, lets our copy of Guice into the packages that components open for being built. */
final class ModuleAccess {
    private ModuleAccess() {}

    /** It covers the class's whole layer, since a constructor may ask for classes of other modules. */
    static void grant(Class<?> moduleClass) {
        ModuleLayer layer = moduleClass.getModule().getLayer();
        if (layer == null) {
            return;
        }
        Module guice = Guice.class.getModule();
        for (Module module : layer.modules()) {
            for (String name : module.getPackages()) {
                if (module.isOpen(name, ModuleAccess.class.getModule())) {
                    module.addOpens(name, guice);
                }
            }
        }
        if (!moduleClass.getModule().isExported(moduleClass.getPackageName(), guice)) {
            throw new ComponentException("Cannot build " + moduleClass.getName() + ": its package is closed."
                    + " Write \"opens " + moduleClass.getPackageName() + " to io.jshmem.framework;\" in its"
                    + " module-info.java, or start Java with --add-opens "
                    + moduleClass.getModule().getName() + "/" + moduleClass.getPackageName() + "=io.jshmem.framework");
        }
    }
}
