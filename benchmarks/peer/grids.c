/* MPI on a cube that is cut into slabs along its slowest axis. The number of ranks must divide 32.
   mpicc -O2 grids.c -o grids && mpirun -n 2 ./grids
   Arguments choose the tests whose names start so.
   Prints "grid_name_SIDE value ns # min max": the median and range of 5 trials.
     faces      the six faces of a periodic cube of doubles with one layer of ghosts, as Halo.ofFaces
     transpose  a cube of complex numbers goes to slabs along its second axis, as by a Redistribution */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chosen.h"

enum { AXES = 3, FACES = 6, TRIALS = 5 };
static const double TRIAL_SECONDS = 0.02;

static int me, ranks, side, count[AXES], stride[AXES];
static double *source, *packed, *result;
static MPI_Datatype face[AXES];

static double *ones(size_t length) {
    double *array = malloc(length * sizeof(double));
    for (size_t i = 0; i < length; i++) array[i] = 1;
    return array;
}

/* Face f lies across axis f / 2, on the high side if f is odd. Along the axes that are not cut, a rank is its own neighbour. */
static void faces(void) {
    MPI_Request requests[2 * FACES];
    double *first = source + stride[0] + stride[1] + stride[2];
    for (int f = 0; f < FACES; f++) {
        int axis = f / 2, high = f % 2, neighbour = axis > 0 ? me : (me + (high ? 1 : ranks - 1)) % ranks;
        MPI_Irecv(first + stride[axis] * (high ? count[axis] : -1), 1, face[axis], neighbour, f, MPI_COMM_WORLD, &requests[f]);
    }
    for (int f = 0; f < FACES; f++) {
        int axis = f / 2, high = f % 2, neighbour = axis > 0 ? me : (me + (high ? 1 : ranks - 1)) % ranks;
        MPI_Isend(first + stride[axis] * (high ? count[axis] - 1 : 0), 1, face[axis], neighbour, f ^ 1, MPI_COMM_WORLD, &requests[FACES + f]);
    }
    MPI_Waitall(2 * FACES, requests, MPI_STATUSES_IGNORE);
}

/* The axes keep their order, so what arrives needs no unpacking. */
static void transpose(void) {
    int thickness = side / ranks, run = thickness * side * 2;
    for (int rank = 0; rank < ranks; rank++)
        for (int plane = 0; plane < thickness; plane++)
            memcpy(packed + (rank * thickness + plane) * run, source + (plane * ranks + rank) * run, run * sizeof(double));
    MPI_Alltoall(packed, thickness * run, MPI_DOUBLE, result, thickness * run, MPI_DOUBLE, MPI_COMM_WORLD);
}

static double trial(void (*test)(void), int turns) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int turn = 0; turn < turns; turn++) test();
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start;
    MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return seconds;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static void report(const char *name, void (*test)(void)) {
    char full[64];
    snprintf(full, sizeof full, "grid_%s_%d", name, side);
    if (!is_chosen(full)) return;
    int turns = 2;
    while (trial(test, turns) < TRIAL_SECONDS || trial(test, turns) < TRIAL_SECONDS) turns *= 2;
    double seconds[TRIALS];
    for (int t = 0; t < TRIALS; t++) seconds[t] = trial(test, turns);
    qsort(seconds, TRIALS, sizeof(double), ascending);
    double scale = 1e9 / turns;
    if (me == 0) print_result(full, scale * seconds[TRIALS / 2], "ns", scale * seconds[0], scale * seconds[TRIALS - 1]);
}

static void report_faces(void) {
    count[0] = side / ranks, count[1] = count[2] = side;
    stride[2] = 1, stride[1] = side + 2, stride[0] = (side + 2) * (side + 2);
    MPI_Datatype column;
    MPI_Type_vector(side, 1, stride[1], MPI_DOUBLE, &column);
    MPI_Type_vector(side, side, stride[1], MPI_DOUBLE, &face[0]);
    MPI_Type_vector(count[0], side, stride[0], MPI_DOUBLE, &face[1]);
    MPI_Type_create_hvector(count[0], 1, stride[0] * sizeof(double), column, &face[2]);
    for (int axis = 0; axis < AXES; axis++) MPI_Type_commit(&face[axis]);
    source = ones((count[0] + 2) * stride[0]);
    report("faces", faces);
    free(source);
    for (int axis = 0; axis < AXES; axis++) MPI_Type_free(&face[axis]);
    MPI_Type_free(&column);
}

static void report_transpose(void) {
    size_t length = side / ranks * side * side * 2;
    source = ones(length), packed = ones(length), result = ones(length);
    report("transpose", transpose);
    free(source), free(packed), free(result);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    choose(argc, argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (side = 32; side <= 128; side *= 4) report_faces();
    for (side = 64; side <= 128; side *= 2) report_transpose();
    MPI_Finalize();
    return 0;
}
