/* The twin of examples/NasCg.java, on MPI: nas_cg [S|A] */
#include <math.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITERATIONS = 15, CG_STEPS = 25, MOST_NONZEROS = 12 };
static const double SMALLEST_SCALE = 0.1;

typedef struct {
    int count, places[MOST_NONZEROS];
    double values[MOST_NONZEROS];
} sparse_vector;

static int n = 1400, nonzeros = 7;
static double shift = 10, published = 8.5971775078648;
static int me, ranks, rows, *counts, *firsts, *starts, *columns;
static double *values, *whole, kernel_seconds;

static double next_random(void) {
    static uint64_t state = UINT64_C(314159265) * 1220703125;
    state = state * 1220703125 & ((UINT64_C(1) << 46) - 1);
    return state * 0x1p-46;
}

static int index_of(const int *places, int place) {
    int index = 0;
    while (places[index] != place) index++;
    return index;
}

static void draw(int i, sparse_vector *v) {
    int range = 2, count = 0;
    while (range < n) range *= 2;
    while (count < nonzeros) {
        v->values[count] = next_random();
        v->places[count] = next_random() * range;
        if (v->places[count] < n && index_of(v->places, v->places[count]) == count) count++;
    }
    v->places[count] = i;
    int own = index_of(v->places, i);
    v->values[own] = 0.5;
    v->count = own == count ? count + 1 : count;
}

/* A term is a vector's number times MOST_NONZEROS plus the index of one of its nonzeros. Each row has a list of them. */
static void generate(void) {
    sparse_vector *vectors = malloc(n * sizeof *vectors);
    int *head = malloc(n * sizeof(int)), *next = malloc(n * MOST_NONZEROS * sizeof(int)), entries = rows;
    memset(head, -1, n * sizeof(int));
    for (int i = 0; i < n; i++) {
        draw(i, &vectors[i]);
        for (int k = 0; k < vectors[i].count; k++) {
            int row = vectors[i].places[k] - firsts[me], term = i * MOST_NONZEROS + k;
            if (row >= 0 && row < rows) next[term] = head[row], head[row] = term, entries += vectors[i].count;
        }
    }
    starts = calloc(rows + 1, sizeof(int)), columns = malloc(entries * sizeof(int)), values = malloc(entries * sizeof(double));
    double *dense = calloc(n, sizeof(double));
    uint64_t *used = calloc(n / 64 + 1, sizeof *used);
    for (int row = 0, end = 0; row < rows; starts[++row] = end) {
        dense[firsts[me] + row] = SMALLEST_SCALE - shift;
        for (int term = head[row]; term >= 0; term = next[term]) {
            sparse_vector *v = &vectors[term / MOST_NONZEROS];
            double factor = pow(SMALLEST_SCALE, (double)(v - vectors) / n) * v->values[term % MOST_NONZEROS];
            for (int k = 0; k < v->count; k++) {
                dense[v->places[k]] += factor * v->values[k];
                used[v->places[k] / 64] |= UINT64_C(1) << v->places[k] % 64;
            }
        }
        for (int word = 0; word <= n / 64; word++)
            for (; used[word]; used[word] &= used[word] - 1) {
                int column = 64 * word + __builtin_ctzll(used[word]);
                columns[end] = column, values[end++] = dense[column], dense[column] = 0;
            }
    }
    free(vectors), free(head), free(next), free(dense), free(used);
}

static void multiply(const double *vector, double *restrict product) {
    MPI_Allgatherv(vector, rows, MPI_DOUBLE, whole, counts, firsts, MPI_DOUBLE, MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int row = 0; row < rows; row++) {
        double sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * whole[columns[k]];
        product[row] = sum;
    }
    kernel_seconds += MPI_Wtime() - start;
}

static void combine(double *restrict u, double a, double b, const double *restrict v) {
    for (int i = 0; i < rows; i++) u[i] = a * u[i] + b * v[i];
}

static double dot(const double *u, const double *v) {
    double sum = 0;
    for (int i = 0; i < rows; i++) sum += u[i] * v[i];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

static double solve(const double *x, double *z) {
    double r[rows], p[rows], q[rows];
    memcpy(r, x, sizeof r), memcpy(p, x, sizeof p), memset(z, 0, sizeof r);
    double rho = dot(r, r);
    for (int step = 0; step < CG_STEPS; step++) {
        multiply(p, q);
        double alpha = rho / dot(p, q), previous = rho;
        combine(z, 1, alpha, p);
        combine(r, 1, -alpha, q);
        rho = dot(r, r);
        combine(p, rho / previous, 1, r);
    }
    multiply(z, q);
    combine(q, 1, -1, x);
    return sqrt(dot(q, q));
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc > 1 && strcmp(argv[1], "A") == 0) n = 14000, nonzeros = 11, shift = 20, published = 17.130235054029;
    counts = malloc(ranks * sizeof(int)), firsts = malloc(ranks * sizeof(int)), whole = malloc(n * sizeof(double));
    for (int rank = 0, first = 0; rank < ranks; first += counts[rank++])
        firsts[rank] = first, counts[rank] = n / ranks + (rank < n % ranks);
    rows = counts[me];
    generate();
    double x[rows], z[rows], zeta = 0, residual = 0;
    for (int i = 0; i < rows; i++) x[i] = 1;
    MPI_Barrier(MPI_COMM_WORLD);

    double start = MPI_Wtime();
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        residual = solve(x, z);
        zeta = shift + 1 / dot(x, z);
        combine(x, 0, 1 / sqrt(dot(z, z)), z);
    }
    double seconds = MPI_Wtime() - start;

    if (!(fabs(zeta - published) <= 1e-10 * published)) {
        fprintf(stderr, "Zeta is %.13f, and should be %.13f\n", zeta, published);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    if (me == 0) {
        printf("Last residual %g\n", residual);
        printf("%d rows in %.0f ms, with %.0f ms in the kernel\n", n, 1e3 * seconds, 1e3 * kernel_seconds);
        printf("Verified: zeta is %.9f\n", zeta);
    }
    MPI_Finalize();
    return 0;
}
