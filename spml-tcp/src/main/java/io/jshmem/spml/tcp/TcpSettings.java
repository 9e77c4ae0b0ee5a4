package io.jshmem.spml.tcp;

import io.jshmem.spi.Settings;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The settings under {@code spml.tcp}.
 *
 * @param addresses those that {@code spml.tcp.interface} names, or else all of this host's
 * @param restricted whether it names any
 * @param firstPort 0 for any
 */
record TcpSettings(
        List<LocalAddress> addresses,
        boolean restricted,
        int firstPort,
        int lastPort,
        Duration connectTimeout,
        Duration peerTimeout) {
    private static final String INTERFACE = "spml.tcp.interface";
    private static final String PORTS = "spml.tcp.ports";

    static TcpSettings from(Settings settings) {
        List<LocalAddress> all = LocalAddress.all();
        String named = settings.getString(INTERFACE).strip();
        List<LocalAddress> chosen = named.isEmpty()
                ? all
                : Arrays.stream(named.split(",", -1))
                        .flatMap(each -> all.stream().filter(matcher(each.strip(), settings)))
                        .distinct()
                        .toList();
        if (chosen.isEmpty() && !named.isEmpty()) {
            throw settings.invalid(INTERFACE, "no interface that is up has this name or subnet. This host has " + all);
        }
        int[] ports = ports(settings);
        return new TcpSettings(
                chosen,
                !named.isEmpty(),
                ports[0],
                ports[1],
                timeout(settings, "spml.tcp.connect-timeout"),
                timeout(settings, "spml.tcp.peer-timeout"));
    }

    private static Predicate<LocalAddress> matcher(String text, Settings settings) {
        int slash = text.indexOf('/');
        try {
            InetAddress network = InetAddress.ofLiteral(slash < 0 ? text : text.substring(0, slash));
            int allBits = Byte.SIZE * network.getAddress().length;
            int bits = slash < 0 ? allBits : Integer.parseInt(text.substring(slash + 1));
            if (bits >= 0 && bits <= allBits) {
                return each -> each.isIn(network, bits);
            }
        } catch (IllegalArgumentException _) {
            if (slash < 0) {
                return each -> each.interfaceName().equals(text);
            }
        }
        throw settings.invalid(INTERFACE, "write a subnet as 10.1.0.0/16 or fd00::/64");
    }

    private static int[] ports(Settings settings) {
        String text = settings.getString(PORTS).strip();
        if (text.isEmpty()) {
            return new int[2];
        }
        Matcher range = Pattern.compile("(\\d{1,5})(?:\\s*[-:]\\s*(\\d{1,5}))?").matcher(text);
        if (range.matches()) {
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first >= 1 && first <= last && last <= 65_535) {
                return new int[] {first, last};
            }
        }
        throw settings.invalid(PORTS, "write a port or a rising range such as 50000-50099, from 1 to 65535");
    }

    private static Duration timeout(Settings settings, String key) {
        Duration timeout = settings.getDuration(key);
        if (timeout.compareTo(Duration.ofSeconds(1)) < 0 || timeout.compareTo(Duration.ofDays(1)) > 0) {
            throw settings.invalid(key, "use a time from 1s to 24h");
        }
        return timeout;
    }
}
