package io.jshmem.runtime.tcp;

import io.jshmem.spi.SetupException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Learns PE 0's address and a fresh secret from one all-gather of an engine's. Each PE gives the line
 * {@code jshmem PE PES}, and PE 0 adds {@code ADDRESS PORT SECRET}. No message quotes a line, for the secret's sake.
 */
public record GatheredDiscovery(int pe, int pes, InetAddress mine, Function<String, String[]> allGather)
        implements Discovery {
    private static final Pattern LINE = Pattern.compile("jshmem (\\d{1,4}) (\\d{1,4})(?: (\\S+) (\\d{1,5}) (\\S+))?");
    private static final int SECRET_BYTES = 32;

    /** Throws IllegalArgumentException. */
    public GatheredDiscovery {
        Membership.checkNumbers(pe, pes);
        if (mine.isAnyLocalAddress()) {
            throw new IllegalArgumentException("PE " + pe + ": " + mine.getHostAddress()
                    + " is no address at which others can reach this host. Give that of one of its interfaces.");
        }
    }

    @Override
    public Membership discover(ToIntFunction<InetSocketAddress> listen) {
        String line = "jshmem " + pe + " " + pes;
        if (pe == 0) {
            line += " " + mine.getHostAddress() + " " + listen.applyAsInt(new InetSocketAddress(mine, 0)) + " "
                    + HexFormat.of().formatHex(Handshake.randomBytes(SECRET_BYTES));
        }
        BitSet seen = new BitSet();
        Membership found = null;
        for (String other : allGather.apply(line)) {
            Matcher fields = LINE.matcher(String.valueOf(other).strip());
            if (!fields.matches()) {
                throw new SetupException("PE " + pe + ": allGather returned a line that no PE gave it."
                        + " It must return each PE's line unchanged, and all must run one version of jshmem.");
            }
            int number = Integer.parseInt(fields.group(1));
            if (Integer.parseInt(fields.group(2)) != pes) {
                throw new SetupException(Refusals.otherSize(number, Integer.parseInt(fields.group(2)), pe, pes));
            }
            if (seen.get(number)) {
                throw new SetupException(Refusals.takenTwice(number, ""));
            }
            seen.set(number);
            if (number == 0 && fields.group(3) != null) {
                var first = InetSocketAddress.createUnresolved(fields.group(3), Integer.parseInt(fields.group(4)));
                found = new Membership(first, pe, pes, fields.group(5));
            }
        }
        if (found == null || seen.nextClearBit(0) < pes) {
            throw new SetupException("PE " + pe + ": allGather returned no line of " + Refusals.missing(seen, pes)
                    + ". It must wait for all " + pes + " PEs.");
        }
        return found;
    }
}
