package io.jshmem.runtime.tcp;

import io.jshmem.os.LauncherEnvironment;
import io.jshmem.spi.SetupException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The environment variables by which torchrun, Kubeflow and an indexed Job give a process its place. */
record Variables(Map<String, String> environment) {
    private static final int HIGHEST_PORT = 65_535;

    boolean nameSeveralPes() {
        return LauncherEnvironment.namesSeveralRanks(environment);
    }

    Membership membership() {
        String rank = value("RANK").isEmpty() ? "JOB_COMPLETION_INDEX" : "RANK";
        List<String> missing = new ArrayList<>();
        require("WORLD_SIZE", "WORLD_SIZE to the number of PEs", missing);
        require(rank, "RANK to this PE's number, from 0", missing);
        require("MASTER_ADDR", "MASTER_ADDR to the host of PE 0", missing);
        require("MASTER_PORT", "MASTER_PORT to a free port on that host", missing);
        require("JSHMEM_SECRET", "JSHMEM_SECRET to the same 16 or more characters on every PE", missing);
        if (!missing.isEmpty()) {
            throw new SetupException("This process is one PE of a job (WORLD_SIZE=" + value("WORLD_SIZE")
                    + "), and cannot join it. Set " + String.join("; ", missing)
                    + ". For unrelated jobs of one PE each, set bootstrap = singleton.");
        }
        int pes = number("WORLD_SIZE", 1, Membership.MOST_PES);
        int pe = number(rank, 0, pes - 1);
        // torchrun's own store listens on MASTER_PORT.
        int step = value("TORCHELASTIC_RUN_ID").isEmpty() ? 0 : 1;
        int port = number("MASTER_PORT", 1, HIGHEST_PORT - step) + step;
        String host = value("MASTER_ADDR");
        if (host.contains("/") || host.matches("[^:]*:\\d+")) {
            throw new SetupException("Bad environment variable MASTER_ADDR=" + host
                    + ": give the host alone, and its port as MASTER_PORT.");
        }
        if (value("JSHMEM_SECRET").length() < Membership.SHORTEST_SECRET) {
            throw new SetupException("JSHMEM_SECRET needs " + Membership.SHORTEST_SECRET
                    + " characters or more. Make one with: openssl rand -hex 16");
        }
        return new Membership(InetSocketAddress.createUnresolved(host, port), pe, pes, value("JSHMEM_SECRET"));
    }

    private void require(String name, String advice, List<String> missing) {
        if (value(name).isEmpty()) {
            missing.add(advice);
        }
    }

    private int number(String name, int least, int most) {
        String text = value(name);
        int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (number < least || number > most) {
            throw new SetupException("Bad environment variable " + name + "=" + text + ": expected a number from "
                    + least + " to " + most + ".");
        }
        return number;
    }

    /** A value that was read from a file often ends with a line break. */
    private String value(String name) {
        return environment.getOrDefault(name, "").strip();
    }

    @Override
    public String toString() {
        return "WORLD_SIZE=" + value("WORLD_SIZE");
    }
}
