/* MPI's collectives from 16 B to 4 MiB, and a send-and-receive ping-pong.
   mpicc -O2 collectives.c -o collectives && mpirun -n 2 ./collectives
   Arguments choose the tests whose names start so. A test has a name for each Java twin: "mpi_" on symmetric arrays,
   and "array_" on Java arrays.
   Prints "name_BYTES value ns # min max": the median and range of 5 trials. BYTES is the size of each rank's result. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "chosen.h"

enum { MOST = 1 << 19, TRIALS = 5 };
static const double TRIAL_SECONDS = 0.01;

static int me, ranks;
static double *source, *result;

static void allreduce(int length, int turn) { MPI_Allreduce(source, result, length, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }

/* The root goes round, so that no rank can run ahead. */
static void broadcast(int length, int turn) { MPI_Bcast(source, length, MPI_DOUBLE, turn % ranks, MPI_COMM_WORLD); }

static void alltoall(int length, int turn) {
    MPI_Alltoall(source, length / ranks, MPI_DOUBLE, result, length / ranks, MPI_DOUBLE, MPI_COMM_WORLD);
}

static void allgather(int length, int turn) {
    MPI_Allgather(source, length / ranks, MPI_DOUBLE, result, length / ranks, MPI_DOUBLE, MPI_COMM_WORLD);
}

/* One message, from rank 0 to 1 or back. */
static void pingpong(int length, int turn) {
    if (me == turn % 2) MPI_Send(source, length, MPI_DOUBLE, 1 - me, 0, MPI_COMM_WORLD);
    else if (me < 2) MPI_Recv(result, length, MPI_DOUBLE, 1 - me, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Each rank sends what it has just received, so the bytes are always fresh. */
static void echo(int length, int turn) {
    if (me == turn % 2) MPI_Send(source, length, MPI_DOUBLE, 1 - me, 0, MPI_COMM_WORLD);
    else if (me < 2) MPI_Recv(source, length, MPI_DOUBLE, 1 - me, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static double trial(void (*test)(int, int), int length, int turns) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int turn = 0; turn < turns; turn++) test(length, turn);
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start;
    MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return seconds;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static void report(const char *name, void (*test)(int, int)) {
    for (int length = 2; length <= MOST; length *= 8) {
        char full[64];
        snprintf(full, sizeof full, "%s_%d", name, length * 8);
        if (!is_chosen(full)) continue;
        int turns = 2;
        while (trial(test, length, turns) < TRIAL_SECONDS || trial(test, length, turns) < TRIAL_SECONDS) turns *= 2;
        double seconds[TRIALS];
        for (int t = 0; t < TRIALS; t++) seconds[t] = trial(test, length, turns);
        qsort(seconds, TRIALS, sizeof(double), ascending);
        double scale = 1e9 / turns;
        if (me == 0) print_result(full, scale * seconds[TRIALS / 2], "ns", scale * seconds[0], scale * seconds[TRIALS - 1]);
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    choose(argc, argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    source = malloc(MOST * sizeof(double)), result = malloc(MOST * sizeof(double));
    for (int i = 0; i < MOST; i++) source[i] = result[i] = i;
    report("mpi_allreduce", allreduce);
    report("mpi_broadcast", broadcast);
    report("mpi_alltoall", alltoall);
    report("mpi_allgather", allgather);
    report("mpi_pingpong", pingpong);
    report("array_allreduce", allreduce);
    report("array_broadcast", broadcast);
    report("array_alltoall", alltoall);
    report("array_allgather", allgather);
    report("array_echo", echo);
    MPI_Finalize();
    return 0;
}
