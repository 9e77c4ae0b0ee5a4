import io.jshmem.*;
import io.jshmem.data.*;

// The heat equation on a periodic cube. It starts from one wave, whose decay is known. With a FOLDER it saves every 100
// steps, and goes on from there. The result has the same bits on any number of PEs.
//
//   ./jshmem run -n 4 examples/Heat.java [SIDE [STEPS [FOLDER]]]

static final double R = 0.125;
static final String REPORT =
        "%d steps in %d ms, with %d ms in the kernel%nVerified: %.9f of the wave is left%nThe errors add up to %s%n";

void main(String[] args) {
    int n = args.length > 0 ? Integer.parseInt(args[0]) : 64, steps = args.length > 1 ? Integer.parseInt(args[1]) : 100;
    Shmem.run(shmem -> {
        Team team = shmem.world();
        BlockGrid grid = BlockGrid.of(team, n, n, n).ghosts(1).periodic(0, 1, 2);
        double[] wave = new double[n];
        Arrays.setAll(wave, i -> StrictMath.cos(2 * Math.PI * i / n));
        double[][] u = new double[2][grid.length()];
        forEachCell(grid, (at, phase) -> u[0][at] = wave[phase % n]);
        Supplier<Checkpoint> state = () -> Checkpoint.in(team, Path.of(args[2])).add("u", grid, u[0]);
        Halo halo = Halo.ofFaces(grid);
        long began = System.nanoTime(), kernel = 0;
        for (long step = args.length > 2 ? state.get().restore().orElse(0) : 0; step < steps; ) {
            halo.begin(u[0]);
            kernel += sweep(grid, u[0], u[1], true); // The inner cells need no ghosts, so those travel meanwhile.
            halo.end();
            kernel += sweep(grid, u[0], u[1], false);
            Collections.reverse(Arrays.asList(u));
            if (++step % 100 == 0 && args.length > 2) state.get().save(step);
        }
        long millis = (System.nanoTime() - began) / 1_000_000;
        double left = StrictMath.pow(1 - R * (6 - 4 * wave[1 % n] - 2 * wave[2 % n]), steps);
        ExactSum errors = new ExactSum();
        forEachCell(grid, (at, phase) -> errors.add(Math.abs(u[0][at] - left * wave[phase % n])));
        double error = errors.total(team);
        if (!(error < 1e-12 * n * n * n)) throw new IllegalStateException("The errors add up to " + error);
        if (team.myPe() == 0) System.out.printf(Locale.ROOT, REPORT, steps, millis, kernel / 1_000_000, left, error);
    });
}

long sweep(BlockGrid grid, double[] u, double[] next, boolean inner) {
    long began = System.nanoTime();
    int x = grid.stride(0), y = grid.stride(1), length = grid.count(2);
    for (int i = 1; i <= grid.count(0); i++) {
        for (int j = 1; j <= grid.count(1) && length > 0; j++) {
            int first = i * x + j * y + 1, end = first + length;
            boolean innerRow = i > 1 && i < grid.count(0) && j > 1 && j < grid.count(1) && length > 2;
            if (inner == innerRow) relax(u, next, inner ? first + 1 : first, inner ? end - 1 : end, x, y);
            if (!inner && innerRow) relax(u, next, first, first + 1, x, y);
            if (!inner && innerRow) relax(u, next, end - 1, end, x, y);
        }
    }
    return System.nanoTime() - began;
}

void relax(double[] u, double[] next, int from, int to, int x, int y) {
    double before = u[from - 1], here = u[from], after; // Each is loaded once, which the JIT would not do by itself.
    for (int c = from; c < to; c++, before = here, here = after) {
        after = u[c + 1];
        next[c] = (1 - 6 * R) * here + R * ((before + after) + (u[c - y] + u[c + y]) + (u[c - x] + u[c + x]));
    }
}

void forEachCell(BlockGrid grid, BiConsumer<Integer, Integer> action) {
    for (int i = grid.start(0); i < grid.start(0) + grid.count(0); i++)
        for (int j = grid.start(1); j < grid.start(1) + grid.count(1); j++)
            for (int k = grid.start(2); k < grid.start(2) + grid.count(2); k++)
                action.accept(grid.index(i, j, k), i + 2 * j + k);
}
