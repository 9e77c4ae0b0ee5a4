/* The twin of examples/Stencil.java: stencil [SIZE [SWEEPS]] */
#include "program.h"
#include <math.h>

enum { RADIUS = 2 };
static const double NEAR_WEIGHT = 1.0 / (2 * RADIUS), FAR_WEIGHT = 1.0 / (4 * RADIUS), TOLERANCE = 1e-8;

/* halos receives RADIUS rows from the PE above, then RADIUS rows from the PE below. */
static void exchange_halos(double *in, long rows, long size, double *halos) {
    long halo = RADIUS * size;
    if (me + 1 < npes) shmem_double_put(halos, in + rows * size, halo, me + 1);
    if (me > 0) shmem_double_put(halos + halo, in + halo, halo, me - 1);
    shmem_barrier_all();
    memcpy(in, halos, halo * sizeof *in);
    memcpy(in + halo + rows * size, halos + halo, halo * sizeof *in);
}

static void add_star(double *restrict out, const double *restrict row, long size) {
    for (long c = RADIUS; c < size - RADIUS; c++)
        out[c] += NEAR_WEIGHT * (row[c + 1] - row[c - 1] + row[c + size] - row[c - size]) +
                  FAR_WEIGHT * (row[c + 2] - row[c - 2] + row[c + 2 * size] - row[c - 2 * size]);
}

int main(int argc, char **argv) {
    join_job();
    long size = argument(argc, argv, 1, 1000), sweeps = argument(argc, argv, 2, 50);
    if (size < RADIUS * npes || size <= 2 * RADIUS) fail("SIZE is too small");
    long first_row = size * me / npes, rows = size * (me + 1) / npes - first_row;
    long from_row = me == 0 ? RADIUS : 0, to_row = me == npes - 1 ? rows - RADIUS : rows;
    double *in = allocated(calloc((rows + 2 * RADIUS) * size, sizeof *in)), *strip = in + RADIUS * size;
    double *out = allocated(calloc(rows * size, sizeof *out));
    for (long r = 0; r < rows; r++)
        for (long c = 0; c < size; c++) strip[r * size + c] = first_row + r + c;
    double *halos = allocated(shmem_calloc(2 * 2 * RADIUS * size, sizeof *halos));
    shmem_barrier_all();

    long start = millis();
    for (long sweep = 0; sweep < sweeps; sweep++) {
        exchange_halos(in, rows, size, halos + sweep % 2 * 2 * RADIUS * size);
        for (long r = from_row; r < to_row; r++) add_star(out + r * size, strip + r * size, size);
        for (long i = 0; i < rows * size; i++) strip[i] += 1;
    }
    shmem_barrier_all();
    long elapsed = millis() - start;

    double sum = 0;
    for (long r = from_row; r < to_row; r++) {
        for (long c = RADIUS; c < size - RADIUS; c++) {
            if (!(fabs(out[r * size + c] - 2.0 * sweeps) <= TOLERANCE)) fail("a point is wrong");
            sum += fabs(out[r * size + c]);
        }
    }
    double mean = (double)sum_over_pes(sum + 0.5) / (size - 2 * RADIUS) / (size - 2 * RADIUS);
    if (me == 0) {
        printf("%ld sweeps of %ld x %ld points on %d PEs in %ld ms\n", sweeps, size, size, npes, elapsed);
        printf("Verified: the mean of the interior is %.1f\n", mean);
    }
    shmem_finalize();
    return 0;
}
