package io.jshmem.spml.ucx;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A port of an RDMA card, as the kernel describes it. */
record RdmaPort(Path folder) {
    static final Path CARDS = Path.of("/sys/class/infiniband");

    /** {@code name} is UCX's, such as {@code mlx5_0:1}. */
    private static RdmaPort named(Path cards, String name) {
        return new RdmaPort(cards.resolve(name.replace(":", "/ports/")));
    }

    /** The ports that are up. Many Ethernet cards have an RDMA side that nobody has connected. */
    static List<RdmaPort> active(Path cards) {
        return children(cards)
                .flatMap(card -> children(card.resolve("ports")))
                .sorted()
                .map(RdmaPort::new)
                .filter(port -> port.read("state").endsWith(": ACTIVE"))
                .toList();
    }

    @Override
    public String toString() {
        return folder.getName(folder.getNameCount() - 3) + ":" + folder.getFileName() + " " + read("link_layer") + " "
                + read("rate");
    }

    /**
     * Chooses one of UCX's ports for the PE with this number on its node. PEs take turns on the fastest ones, if those are
     * on one InfiniBand subnet. Nothing shows whether two Ethernet ports reach each other, so there all take the first.
     */
    static String choose(Path cards, List<String> names, int localNumber) {
        List<String> fastestFirst = names.stream()
                .sorted(Comparator.comparingDouble(
                                (String name) -> -named(cards, name).gigabits())
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
        RdmaPort first = named(cards, fastestFirst.getFirst());
        List<String> equals = fastestFirst.stream()
                .filter(name -> named(cards, name).canStandInFor(first))
                .toList();
        return equals.isEmpty() ? fastestFirst.getFirst() : equals.get(localNumber % equals.size());
    }

    private boolean canStandInFor(RdmaPort other) {
        return read("link_layer").equals("InfiniBand")
                && gigabits() == other.gigabits()
                && subnet().equals(other.subnet());
    }

    /** The kernel writes "200 Gb/sec (4X HDR)". */
    private double gigabits() {
        String number = read("rate").split(" ", 2)[0];
        return number.matches("\\d+(\\.\\d+)?") ? Double.parseDouble(number) : 0;
    }

    /** The subnet's prefix, which sites often leave at its default, and its manager's address. */
    private String subnet() {
        return read("link_layer") + read("gids/0").replaceFirst("(:\\w+){4}$", "") + read("sm_lid");
    }

    private String read(String file) {
        try {
            return Files.readString(folder.resolve(file)).strip();
        } catch (IOException _) {
            return "";
        }
    }

    private static Stream<Path> children(Path folder) {
        String[] names = folder.toFile().list();
        return names == null ? Stream.empty() : Stream.of(names).map(folder::resolve);
    }
}
