/**
 * Bears Guice's module name and none of its classes. Components built for jshmem 0.1.0 open their packages to that
 * name, and only a module that has it can pass the access on. Nothing requires this module, so a program that has the
 * real Guice on its module path can leave it out.
 */
module com.google.guice {
    requires static org.jspecify;

    provides java.util.function.BiConsumer with
            io.jshmem.alias.GuiceAlias;
}
