package io.jshmem.launcher;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of {@code --debug}: the PE that waits for a debugger, and its port on loopback. */
record DebugTarget(int pe, int port) {
    private static final int DEFAULT_PORT = 5005;
    private static final int HIGHEST_PORT = 65535;
    private static final String LOOPBACK = "127.0.0.1";

    /** Throws unless the PE exists and the port is free. */
    static DebugTarget of(String text, int pes) {
        Matcher parts = Pattern.compile("(\\d{1,9})(?::(\\d{1,5}))?").matcher(text);
        if (!parts.matches()) {
            throw new SetupException("--debug " + text + " names no PE. Write --debug 1, or --debug 1:5005.");
        }
        int pe = Integer.parseInt(parts.group(1));
        int port = parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2));
        if (pe >= pes || port > HIGHEST_PORT) {
            throw new SetupException("--debug " + text + " is out of range: the PEs are 0 to " + (pes - 1)
                    + ", and the ports 0 to " + HIGHEST_PORT);
        }
        try (ServerSocket trial = new ServerSocket(port, 1, InetAddress.ofLiteral(LOOPBACK))) {
            return new DebugTarget(pe, trial.getLocalPort());
        } catch (IOException e) {
            throw new SetupException(
                    "PE " + pe + " cannot wait for a debugger on port " + port + ": " + e.getMessage()
                            + ". Name another, as in --debug " + pe + ":" + (DEFAULT_PORT + 1) + ", or 0 for any.",
                    e);
        }
    }

    /** Throws if {@code -J} makes all PEs listen on one port, which would kill all but the first. */
    static void refuseSharedPort(List<String> jvmOptions, int pes) {
        for (String option : jvmOptions) {
            if (pes > 1
                    && option.contains("jdwp")
                    && option.contains("server=y")
                    && option.matches("-(agentlib:|Xrun)jdwp.*address=([^,]*:)?[1-9]\\d*(,.*)?")) {
                throw new SetupException("-J" + option + " would give all " + pes + " PEs the same port. Use --debug PE"
                        + " for one of them, or put {pe} into the port: address=127.0.0.1:500{pe}");
            }
        }
    }

    String address() {
        return LOOPBACK + ":" + port;
    }

    String jvmOption() {
        return "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=" + address();
    }
}
