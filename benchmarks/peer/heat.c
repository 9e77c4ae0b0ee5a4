/* The twin of examples/Heat.java, on MPI and without checkpoints: heat [SIDE [STEPS]] */
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { AXES = 3, FACES = 6 };
static const double R = 0.125;

static int start[AXES], count[AXES], stride[AXES], neighbour[FACES];
static MPI_Comm cube;
static MPI_Datatype face[AXES];

static void cut(int n) {
    int ranks, me, members[AXES] = {0}, place[AXES], periodic[AXES] = {1, 1, 1};
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, AXES, members);
    MPI_Cart_create(MPI_COMM_WORLD, AXES, members, periodic, 0, &cube);
    MPI_Comm_rank(cube, &me);
    MPI_Cart_coords(cube, me, AXES, place);
    for (int axis = 0; axis < AXES; axis++) {
        start[axis] = place[axis] * n / members[axis];
        count[axis] = (place[axis] + 1) * n / members[axis] - start[axis];
        MPI_Cart_shift(cube, axis, 1, &neighbour[2 * axis], &neighbour[2 * axis + 1]);
    }
    stride[2] = 1, stride[1] = count[2] + 2, stride[0] = (count[1] + 2) * stride[1];
    MPI_Datatype column;
    MPI_Type_vector(count[1], 1, stride[1], MPI_DOUBLE, &column);
    MPI_Type_vector(count[1], count[2], stride[1], MPI_DOUBLE, &face[0]);
    MPI_Type_vector(count[0], count[2], stride[0], MPI_DOUBLE, &face[1]);
    MPI_Type_create_hvector(count[0], 1, stride[0] * sizeof(double), column, &face[2]);
    for (int axis = 0; axis < AXES; axis++) MPI_Type_commit(&face[axis]);
}

/* Face f lies across axis f / 2, on the high side if f is odd. */
static void begin_halo(double *u, MPI_Request *requests) {
    double *first = u + stride[0] + stride[1] + stride[2];
    for (int f = 0; f < FACES; f++)
        MPI_Irecv(first + stride[f / 2] * (f % 2 ? count[f / 2] : -1), 1, face[f / 2], neighbour[f], f, cube, &requests[f]);
    for (int f = 0; f < FACES; f++)
        MPI_Isend(first + stride[f / 2] * (f % 2 ? count[f / 2] - 1 : 0), 1, face[f / 2], neighbour[f], f ^ 1, cube, &requests[FACES + f]);
}

static void relax(const double *restrict u, double *restrict next, long from, long to, long x, long y) {
    for (long c = from; c < to; c++)
        next[c] = (1 - 6 * R) * u[c] + R * ((u[c - 1] + u[c + 1]) + (u[c - y] + u[c + y]) + (u[c - x] + u[c + x]));
}

/* Returns its seconds. */
static double sweep(const double *u, double *next, bool inner) {
    double began = MPI_Wtime();
    int x = stride[0], y = stride[1], length = count[2];
    for (int i = 1; i <= count[0]; i++)
        for (int j = 1; j <= count[1]; j++) {
            int first = i * x + j * y + 1, end = first + length;
            bool inner_row = i > 1 && i < count[0] && j > 1 && j < count[1] && length > 2;
            if (inner == inner_row) relax(u, next, first + inner, end - inner, x, y);
            if (!inner && inner_row) relax(u, next, first, first + 1, x, y), relax(u, next, end - 1, end, x, y);
        }
    return MPI_Wtime() - began;
}

/* With "set", makes u a multiple of the wave. Returns the sum of their distances. */
static double match_wave(double *u, const double *wave, int n, double multiple, bool set) {
    double sum = 0;
    for (int i = 0; i < count[0]; i++)
        for (int j = 0; j < count[1]; j++)
            for (int k = 0; k < count[2]; k++) {
                double *cell = &u[(i + 1) * stride[0] + (j + 1) * stride[1] + k + 1];
                double exact = multiple * wave[(start[0] + i + 2 * (start[1] + j) + start[2] + k) % n];
                if (set) *cell = exact;
                sum += fabs(*cell - exact);
            }
    return sum;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int me, n = argc > 1 ? atoi(argv[1]) : 64, steps = argc > 2 ? atoi(argv[2]) : 100;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    cut(n);
    double wave[n], kernel = 0;
    for (int i = 0; i < n; i++) wave[i] = cos(2 * M_PI * i / n);
    size_t length = (size_t)(count[0] + 2) * stride[0];
    double *u = calloc(length, sizeof(double)), *next = calloc(length, sizeof(double));
    match_wave(u, wave, n, 1, true);
    match_wave(next, wave, n, 1, true); /* Java's arrays have their pages by now too. */
    MPI_Barrier(cube);

    double began = MPI_Wtime();
    for (int step = 0; step < steps; step++) {
        MPI_Request requests[2 * FACES];
        begin_halo(u, requests);
        kernel += sweep(u, next, true);
        MPI_Waitall(2 * FACES, requests, MPI_STATUSES_IGNORE);
        kernel += sweep(u, next, false);
        double *old = u;
        u = next, next = old;
    }
    if (me == 0) printf("%d steps in %.0f ms, with %.0f ms in the kernel\n", steps, 1e3 * (MPI_Wtime() - began), 1e3 * kernel);

    double left = pow(1 - R * (6 - 4 * wave[1 % n] - 2 * wave[2 % n]), steps), error = match_wave(u, wave, n, left, false);
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_SUM, cube);
    if (!(error < 1e-12 * n * n * n)) {
        fprintf(stderr, "The errors add up to %g\n", error);
        MPI_Abort(cube, 1);
    }
    if (me == 0) printf("Verified: %.9f of the wave is left\nThe errors add up to %g\n", left, error);
    MPI_Finalize();
    return 0;
}
