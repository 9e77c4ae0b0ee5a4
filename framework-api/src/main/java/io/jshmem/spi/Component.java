package io.jshmem.spi;

/**
 * A cheap descriptor that {@link java.util.ServiceLoader} finds under its framework's interface. Its priority and its
 * other settings stand in its jar's {@code reference.conf}, under {@code jshmem.FRAMEWORK.NAME}.
 *
 * @param <M> the running thing that it describes
 */
public interface Component<M extends ComponentModule> {
    /** The version of these interfaces. They grow by default methods, which do not change it. */
    int INTERFACE_VERSION = 1;

    /** The name in settings: lower-case letters and digits, unique within the framework. */
    String name();

    /** Return {@link #INTERFACE_VERSION}: the compiler copies in the version that the component was built for. */
    int interfaceVersion();

    /** Says whether the component can work in this process. Load native libraries here at the earliest. */
    Probe probe(Settings settings);

    /**
     * The class that Guice builds, once a PE, through a constructor marked {@code @Inject}. It may ask for {@link
     * Settings} and for classes of its own; a {@code @Singleton} among those is shared within the PE and, if it is
     * {@link AutoCloseable}, closed after its users. Every framework but bootstrap may also ask for {@link Job} and
     * {@link Waiter}, and a transport for {@link io.jshmem.spi.spml.NodeServices}. A named module opens the class's
     * package.
     */
    Class<? extends M> moduleClass();
}
