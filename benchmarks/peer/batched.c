/* Many small operations as an MPI expert writes them: bucket a batch by owner, exchange it, apply it.
   mpicc -O3 -march=native batched.c -o batched && mpirun -n 2 ./batched
   Arguments choose the tests whose names start so. The histogram has a name for each of its three Java twins.
   Prints "name rate Mop/s # min max" for all ranks together, over 5 trials. Each trial checks its result. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chosen.h"

enum { TABLE = 1 << 20, OPERATIONS = 1 << 23, BATCH = 1 << 14, TRIALS = 5 };

static int me, ranks, *send_count, *send_at, *recv_count, *recv_at;
static int64_t *table, *outgoing, *incoming, *answers, *results;
static int *origin;

static uint64_t next(uint64_t *z) {
    *z ^= *z << 13;
    *z ^= *z >> 7;
    *z ^= *z << 17;
    return *z;
}

static int owner(uint64_t z) { return (int)((z >> 32) * ranks >> 32); }
static uint64_t seed(void) { return 0x9E3779B97F4A7C15ull * (me + 1); }

static void require(int holds) {
    if (!holds) {
        fprintf(stderr, "wrong result\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

/* Sends each owner its indices of the next batch, and returns how many arrived. */
static int exchange(uint64_t *z, int keep_origin) {
    memset(send_count, 0, ranks * sizeof(int));
    for (int i = 0; i < BATCH; i++) {
        int to = owner(next(z)), slot = send_at[to] + send_count[to]++;
        outgoing[slot] = *z & (TABLE - 1);
        if (keep_origin) origin[slot] = i;
    }
    MPI_Alltoall(send_count, 1, MPI_INT, recv_count, 1, MPI_INT, MPI_COMM_WORLD);
    int arrived = 0;
    for (int r = 0; r < ranks; r++) {
        recv_at[r] = arrived;
        arrived += recv_count[r];
    }
    MPI_Alltoallv(outgoing, send_count, send_at, MPI_INT64_T, incoming, recv_count, recv_at, MPI_INT64_T, MPI_COMM_WORLD);
    return arrived;
}

/* table[random] += 1 */
static double histogram(void) {
    memset(table, 0, TABLE * sizeof(int64_t));
    uint64_t z = seed();
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int done = 0; done < OPERATIONS; done += BATCH) {
        int arrived = exchange(&z, 0);
        for (int i = 0; i < arrived; i++) table[incoming[i]]++;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start;
    int64_t sum = 0;
    for (int i = 0; i < TABLE; i++) sum += table[i];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    require(sum == (int64_t)OPERATIONS * ranks);
    return seconds;
}

/* results[i] = table[random] */
static double gather(void) {
    for (int i = 0; i < TABLE; i++) table[i] = (int64_t)me * TABLE + i;
    uint64_t z = seed();
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int done = 0; done < OPERATIONS; done += BATCH) {
        int arrived = exchange(&z, 1);
        for (int i = 0; i < arrived; i++) incoming[i] = table[incoming[i]];
        MPI_Alltoallv(incoming, recv_count, recv_at, MPI_INT64_T, answers, send_count, send_at, MPI_INT64_T, MPI_COMM_WORLD);
        for (int r = 0; r < ranks; r++)
            for (int slot = send_at[r]; slot < send_at[r] + send_count[r]; slot++) results[done + origin[slot]] = answers[slot];
    }
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start;
    z = seed();
    for (int i = 0; i < OPERATIONS; i++) {
        next(&z);
        require(results[i] == (int64_t)owner(z) * TABLE + (int64_t)(z & (TABLE - 1)));
    }
    return seconds;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static void report(const char *name, double (*trial)(void)) {
    if (!is_chosen(name)) return;
    double seconds[TRIALS], millions = 1e-6 * OPERATIONS * ranks;
    for (int t = 0; t < TRIALS; t++) seconds[t] = trial();
    qsort(seconds, TRIALS, sizeof(double), ascending);
    if (me == 0) print_result(name, millions / seconds[TRIALS / 2], "Mop/s", millions / seconds[TRIALS - 1], millions / seconds[0]);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    choose(argc, argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    size_t slots = (size_t)BATCH * ranks;
    send_count = calloc(ranks, sizeof(int)), send_at = calloc(ranks, sizeof(int));
    recv_count = calloc(ranks, sizeof(int)), recv_at = calloc(ranks, sizeof(int));
    table = calloc(TABLE, 8), results = calloc(OPERATIONS, 8), origin = calloc(slots, sizeof(int));
    outgoing = calloc(slots, 8), incoming = calloc(slots, 8), answers = calloc(slots, 8);
    for (int r = 0; r < ranks; r++) send_at[r] = r * BATCH;
    report("many_mail", histogram);
    report("many_add_longs", histogram);
    report("many_add_doubles", histogram);
    report("many_gather", gather);
    report("many_calls", gather);
    MPI_Finalize();
    return 0;
}
