import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.Team;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Searches a Kronecker graph breadth first, as Graph500 does. The vertices are dealt out to the PEs in turn, and a PE
 * visits another's vertex by sending it a message.
 *
 * <pre>./jshmem run -n 4 examples/Bfs.java [LOG2_VERTICES]</pre>
 */
public record Bfs(int scale) implements Program {
    private static final int EDGES_PER_VERTEX = 16;
    private static final int UNSEEN = -1;

    record Edge(int from, int to) {}

    /** An edge, and what the tree says of the vertex that it comes from. */
    record Claim(int from, int to, int fromLevel) {}

    /** Of this PE's vertices, each at its number divided by the number of PEs. */
    private static final class Tree {
        final int[] parent;
        final int[] level;

        Tree(int vertices) {
            parent = new int[vertices];
            level = new int[vertices];
            Arrays.fill(level, UNSEEN);
        }
    }

    public Bfs {
        if (scale < 1 || scale > 30) {
            throw new IllegalArgumentException("LOG2_VERTICES must be from 1 to 30, not " + scale);
        }
    }

    public static void main(String[] args) {
        Shmem.run(new Bfs(args.length > 0 ? Integer.parseInt(args[0]) : 18));
    }

    @Override
    public void run(Shmem shmem) {
        Team world = shmem.world();
        int[][] neighbours = generate(world);
        int root = edge(0).from();

        long start = System.nanoTime();
        Tree tree = search(world, neighbours, root);
        double seconds = (System.nanoTime() - start) / 1e9;

        long edges = validate(world, neighbours, tree, root) / 2;
        long reached = world.allReduce(
                Op.SUM,
                Arrays.stream(tree.level).filter(level -> level != UNSEEN).count());
        if (world.myPe() == 0) {
            System.out.printf(
                    "%d edges searched on %d PEs: %.1f million edges a second%n",
                    edges, world.nPes(), edges / seconds / 1e6);
            System.out.printf("Verified: a breadth-first tree of %d vertices%n", reached);
        }
    }

    /** Collective. Each drain ends a level, and the first that has no messages ends the search. */
    private static Tree search(Team team, int[][] neighbours, int root) {
        int pes = team.nPes();
        Tree tree = new Tree(neighbours.length);
        int[] queue = new int[neighbours.length];
        int[] queued = {0};
        int[] depth = {0};
        Mailbox<Edge> visits = team.newMailbox(Edge.class);
        visits.onReceive((_, edge) -> {
            int v = edge.to() / pes;
            if (tree.level[v] == UNSEEN) {
                tree.level[v] = depth[0];
                tree.parent[v] = edge.from();
                queue[queued[0]++] = v;
            }
        });
        if (team.myPe() == 0) visits.send(root % pes, new Edge(root, root));
        for (int next = 0; visits.drain() > 0; ) {
            depth[0]++;
            for (int end = queued[0]; next < end; next++) {
                int from = queue[next] * pes + team.myPe();
                for (int to : neighbours[queue[next]]) visits.send(to % pes, new Edge(from, to));
            }
        }
        visits.destroy();
        return tree;
    }

    /** Collective. Checks every edge that leaves the tree's vertices, and returns how many there are. */
    private static long validate(Team team, int[][] neighbours, Tree tree, int root) {
        int pes = team.nPes();
        boolean[] hangsOnAnEdge = new boolean[neighbours.length];
        Mailbox<Claim> claims = team.newMailbox(Claim.class);
        claims.onReceive((_, claim) -> {
            int v = claim.to() / pes;
            require(tree.level[v] != UNSEEN, "the tree misses a vertex of the root's component");
            require(Math.abs(tree.level[v] - claim.fromLevel()) <= 1, "an edge spans more than one level");
            hangsOnAnEdge[v] |= tree.parent[v] == claim.from() && tree.level[v] == claim.fromLevel() + 1;
        });
        for (int v = 0; v < neighbours.length; v++) {
            for (int i = 0; i < neighbours[v].length && tree.level[v] != UNSEEN; i++) {
                claims.send(neighbours[v][i] % pes, new Claim(v * pes + team.myPe(), neighbours[v][i], tree.level[v]));
            }
        }
        long checked = claims.drain();
        claims.destroy();
        for (int v = 0; v < neighbours.length; v++) {
            boolean isRoot = v * pes + team.myPe() == root;
            require(
                    isRoot ? tree.level[v] == 0 : tree.level[v] == UNSEEN || hangsOnAnEdge[v],
                    "a parent is no neighbour one level up");
        }
        return checked;
    }

    /** Collective. Each PE draws a share of the edges, and sends each to the owners of both ends. */
    private int[][] generate(Team team) {
        int pes = team.nPes();
        IntStream.Builder[] lists = new IntStream.Builder[Math.ceilDiv(1 << scale, pes)];
        Arrays.setAll(lists, _ -> IntStream.builder());
        Mailbox<Edge> edges = team.newMailbox(Edge.class);
        edges.onReceive((_, edge) -> lists[edge.from() / pes].add(edge.to()));
        for (long number = team.myPe(); number < (long) EDGES_PER_VERTEX << scale; number += pes) {
            Edge edge = edge(number);
            edges.send(edge.from() % pes, edge);
            edges.send(edge.to() % pes, new Edge(edge.to(), edge.from()));
        }
        edges.destroy();
        return Arrays.stream(lists).map(list -> list.build().toArray()).toArray(int[][]::new);
    }

    /** Picks a quadrant of the matrix for each bit, with the chances 0.57, 0.19, 0.19 and 0.05. */
    private Edge edge(long number) {
        SplittableRandom random = new SplittableRandom(number);
        int from = 0;
        int to = 0;
        for (int bit = 0; bit < scale; bit++) {
            double chance = random.nextDouble();
            from = 2 * from + (chance >= 0.76 ? 1 : 0);
            to = 2 * to + ((chance >= 0.57 && chance < 0.76) || chance >= 0.95 ? 1 : 0);
        }
        return new Edge(scatter(from), scatter(to));
    }

    /** Renumbers the vertices, since those with many zero bits have the most edges and would all land on PE 0. */
    private int scatter(int vertex) {
        return Integer.reverse((vertex * 0x9E3779B1) << (Integer.SIZE - scale));
    }

    private static void require(boolean holds, String problem) {
        if (!holds) throw new IllegalStateException("The search is wrong: " + problem);
    }
}
