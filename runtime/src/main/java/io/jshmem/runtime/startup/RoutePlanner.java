package io.jshmem.runtime.startup;

import io.jshmem.mca.Framework;
import io.jshmem.memheap.Routes;
import io.jshmem.spi.spml.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Gives each peer the highest transport that reaches it, opening transports only until all peers have one. */
final class RoutePlanner {
    private static final byte UNREACHED = -1;
    private static final int USED = 1;
    private static final int INCOHERENT = 2;
    private static final int INCOMPLETE = 4;

    private static final int NEIGHBOUR_BY_RING = 8;
    private static final int FAR_PE_BY_RING = 16;

    /** The routes, and whether any PE reaches a neighbour, or another node, by a transport without a messenger. */
    record Plan(Routes routes, boolean nearRings, boolean farRings) {}

    private RoutePlanner() {}

    static Plan plan(ComponentSelection selection, StartUpVoting voting, Roster roster) {
        byte[] byPe = new byte[roster.nPes()];
        Arrays.fill(byPe, UNREACHED);
        List<Routes.Named> inUse = new ArrayList<>();
        List<Integer> incoherent = new ArrayList<>();
        List<String> partial = new ArrayList<>();
        int rings = 0;
        for (String name : roster.order(Framework.SPML)) {
            Transport transport = selection.open(Framework.SPML, name).orElse(null);
            if (transport == null) {
                continue;
            }
            int mine = claim(transport, byPe, (byte) inUse.size(), roster)
                    | (transport.coherentWithCpu() ? 0 : INCOHERENT);
            int flags = voting.voteWithFlags(null, mine).flags();
            if ((flags & USED) == 0) {
                selection.drop(Framework.SPML, name, transport, "it reaches none of the PEs that are left");
                continue;
            }
            if ((flags & INCOHERENT) != 0) {
                incoherent.add(inUse.size());
            }
            inUse.add(new Routes.Named(name, transport));
            rings |= flags;
            if ((flags & INCOMPLETE) == 0) {
                Routes routes = new Routes(inUse, byPe, atomicsCarrier(inUse, incoherent, selection, voting, roster));
                return new Plan(routes, (rings & NEIGHBOUR_BY_RING) != 0, (rings & FAR_PE_BY_RING) != 0);
            }
            partial.add(name);
        }
        partial.forEach(name -> selection.drop(Framework.SPML, name, null, "it does not reach that PE"));
        String unreached = IntStream.range(0, byPe.length)
                .filter(pe -> byPe[pe] == UNREACHED)
                .mapToObj(pe -> "no transport reaches PE " + pe + (roster.isNeighbour(pe) ? "" : " on another node"))
                .findFirst()
                .orElse(null);
        throw selection.refusal(
                Framework.SPML,
                "The job cannot start: " + voting.voteWithFlags(unreached, 0).failure()
                        + ". Between nodes, do not exclude tcp, which needs nothing installed.");
    }

    private static int claim(Transport transport, byte[] byPe, byte index, Roster roster) {
        boolean byRing = transport.messenger().isEmpty();
        int flags = 0;
        for (int pe = 0; pe < byPe.length; pe++) {
            if (byPe[pe] == UNREACHED && transport.reaches(pe)) {
                byPe[pe] = index;
                flags |= USED;
                if (byRing && pe != roster.myPe()) {
                    flags |= roster.isNeighbour(pe) ? NEIGHBOUR_BY_RING : FAR_PE_BY_RING;
                }
            } else if (byPe[pe] == UNREACHED) {
                flags |= INCOMPLETE;
            }
        }
        return flags;
    }

    /** A card's atomics exclude only each other, so such a transport must carry all the atomics of the job. */
    private static int atomicsCarrier(
            List<Routes.Named> inUse,
            List<Integer> incoherent,
            ComponentSelection selection,
            StartUpVoting voting,
            Roster roster) {
        for (int index : incoherent) {
            boolean reachesAll =
                    IntStream.range(0, roster.nPes()).allMatch(inUse.get(index).transport()::reaches);
            if (!voting.vote(null, !reachesAll).flag()) {
                return index;
            }
        }
        if (incoherent.isEmpty()) {
            return Routes.COHERENT;
        }
        throw selection.refusal(
                Framework.SPML,
                "The atomics of spml " + inUse.get(incoherent.getFirst()).name() + " are not coherent with the CPU's,"
                        + " and it does not reach every PE. Exclude it, or select it alone.");
    }
}
