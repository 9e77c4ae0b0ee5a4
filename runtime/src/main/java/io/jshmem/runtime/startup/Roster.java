package io.jshmem.runtime.startup;

import io.jshmem.mca.Candidate;
import io.jshmem.mca.Framework;
import io.jshmem.mca.Mca;
import io.jshmem.runtime.bootstrap.NodeNames;
import io.jshmem.spi.Job;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.bootstrap.Bootstrap;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;

/** The job's first decision: who runs where, how large the heap may grow, and the order in which to try components. */
final class Roster implements Job {
    private static final List<Framework<?>> FRAMEWORKS =
            List.of(Framework.MEMHEAP, Framework.SSHMEM, Framework.SMSC, Framework.SPML);
    private static final String REFUSED = "refused ";

    private final Bootstrap bootstrap;
    private final int myPe;
    private final int[] nodes;
    private final long id;
    private final long maxHeapBytes;
    private final long peakHeapBytes;
    private final List<String> orders;

    private Roster(Bootstrap bootstrap, List<String> lines) {
        this.bootstrap = bootstrap;
        myPe = bootstrap.rank();
        id = Long.parseLong(lines.get(0));
        maxHeapBytes = Long.parseLong(lines.get(1));
        peakHeapBytes = Long.parseLong(lines.get(2));
        nodes = expand(lines.get(3), bootstrap.size());
        orders = lines.subList(4, lines.size());
    }

    static Roster decide(StartUpVoting voting, Bootstrap bootstrap, Mca mca, JobSettings settings) {
        PeInfo info = new PeInfo(
                bootstrap.nodeName().orElseGet(NodeNames::ofKernel),
                bootstrap.sharesProcess(),
                Machine.memoryBytes(),
                Runtime.getRuntime().maxMemory(),
                settings.maxHeapBytes(),
                settings.sharedByAllPes());
        String outcome = voting.decide(info.pack(), infos -> count(infos, mca));
        if (outcome.startsWith(REFUSED)) {
            throw new SetupException(outcome.substring(REFUSED.length()));
        }
        return new Roster(bootstrap, List.of(outcome.split("\n", -1)));
    }

    @Override
    public int myPe() {
        return myPe;
    }

    @Override
    public int nPes() {
        return nodes.length;
    }

    @Override
    public int nodeOf(int pe) {
        return nodes[pe];
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public Optional<byte[]> secret() {
        return bootstrap.secret();
    }

    @Override
    public Optional<InetAddress> localAddress() {
        return bootstrap.localAddress();
    }

    long maxHeapBytes() {
        return maxHeapBytes;
    }

    /** What the heap may hold for the moment of a resize: the smallest share of memory that a PE has. */
    long peakHeapBytes() {
        return peakHeapBytes;
    }

    /** PE 0's candidates, highest first. All PEs follow this one order, whatever their own priorities. */
    List<String> order(Framework<?> framework) {
        String names = orders.get(FRAMEWORKS.indexOf(framework));
        return names.isEmpty() ? List.of() : List.of(names.split(",", -1));
    }

    private static String count(List<String> packed, Mca mca) {
        List<PeInfo> infos = new ArrayList<>();
        Map<String, Integer> nodeNumbers = new HashMap<>();
        int[] nodes = new int[packed.size()];
        int[] pesOnNode = new int[packed.size()];
        for (int pe = 0; pe < nodes.length; pe++) {
            PeInfo info = PeInfo.unpack(packed.get(pe));
            infos.add(info);
            if (!info.sharedSettings().equals(infos.getFirst().sharedSettings())) {
                return REFUSED + "PE 0 has " + infos.getFirst().sharedSettings() + ", but PE " + pe + " has "
                        + info.sharedSettings() + ". Give all PEs the same settings.";
            }
            nodeNumbers.putIfAbsent(info.node(), nodeNumbers.size());
            nodes[pe] = nodeNumbers.getOrDefault(info.node(), 0);
            pesOnNode[nodes[pe]]++;
        }
        long maxHeap = Long.MAX_VALUE;
        long peakHeap = Long.MAX_VALUE;
        for (int pe = 0; pe < nodes.length; pe++) {
            maxHeap = Math.min(maxHeap, infos.get(pe).heapLimit(pesOnNode[nodes[pe]]));
            peakHeap = Math.min(peakHeap, infos.get(pe).memory() / pesOnNode[nodes[pe]]);
        }
        StringJoiner lines = new StringJoiner("\n");
        lines.add(Long.toString(ThreadLocalRandom.current().nextLong()));
        lines.add(Long.toString(maxHeap)).add(Long.toString(peakHeap)).add(compress(nodes));
        for (Framework<?> framework : FRAMEWORKS) {
            StringJoiner names = new StringJoiner(",");
            for (Candidate<?> candidate : mca.candidates(framework)) {
                names.add(candidate.name());
            }
            lines.add(names.toString());
        }
        return lines.toString();
    }

    /** Runs of "count, step from the node before", which stay short for block and for round-robin placement. */
    static String compress(int[] nodes) {
        StringJoiner runs = new StringJoiner(" ");
        int previous = 0;
        for (int pe = 0; pe < nodes.length; ) {
            int step = nodes[pe] - previous;
            int count = 0;
            while (pe < nodes.length && nodes[pe] - previous == step) {
                previous = nodes[pe++];
                count++;
            }
            runs.add(Integer.toString(count)).add(Integer.toString(step));
        }
        return runs.toString();
    }

    static int[] expand(String compressed, int nPes) {
        int[] nodes = new int[nPes];
        String[] numbers = compressed.split(" ", -1);
        int pe = 0;
        for (int run = 0; run < numbers.length; run += 2) {
            int end = pe + Integer.parseInt(numbers[run]);
            Arrays.fill(nodes, pe, end, Integer.parseInt(numbers[run + 1]));
            pe = end;
        }
        for (pe = 1; pe < nPes; pe++) {
            nodes[pe] += nodes[pe - 1];
        }
        return nodes;
    }

    record PeInfo(String node, boolean sharesProcess, long memory, long javaHeap, long maxHeap, String sharedSettings) {
        String pack() {
            return String.join(
                    "\n",
                    Boolean.toString(sharesProcess),
                    Long.toString(memory),
                    Long.toString(javaHeap),
                    Long.toString(maxHeap),
                    sharedSettings,
                    node);
        }

        static PeInfo unpack(String packed) {
            String[] fields = packed.split("\n", 6);
            return new PeInfo(
                    fields[5],
                    Boolean.parseBoolean(fields[0]),
                    Long.parseLong(fields[1]),
                    Long.parseLong(fields[2]),
                    Long.parseLong(fields[3]),
                    fields[4]);
        }

        long heapLimit(int pesOnNode) {
            if (maxHeap != JobSettings.AUTO) {
                return maxHeap;
            }
            long share = memory / pesOnNode;
            long left = share - (sharesProcess ? javaHeap / pesOnNode : javaHeap);
            // A program seldom fills both heaps, and an array is refused where the node has no memory left for it.
            return Math.max(left, share / 4 * 3);
        }
    }
}
