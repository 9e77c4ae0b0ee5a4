/* What the C twins of the examples share. Each twin has its example's algorithm, arguments and output. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int me, npes;
static uint64_t *addend;

static void fail(const char *reason) {
    fprintf(stderr, "PE %d: %s\n", me, reason);
    shmem_global_exit(1);
}

static void *allocated(void *memory) {
    if (memory == NULL) fail("out of memory; is SHMEM_SYMMETRIC_SIZE large enough?");
    return memory;
}

static void join_job(void) {
    shmem_init();
    me = shmem_my_pe(), npes = shmem_n_pes();
    addend = allocated(shmem_malloc(sizeof *addend));
}

static long argument(int argc, char **argv, int index, long otherwise) {
    return index < argc ? atol(argv[index]) : otherwise;
}

static long millis(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1000 + t.tv_nsec / 1000000;
}

/* Collective, and for checks only: it is not fast. */
static uint64_t sum_over_pes(uint64_t value) {
    uint64_t sum = 0;
    *addend = value;
    shmem_barrier_all();
    for (int pe = 0; pe < npes; pe++) sum += shmem_ulong_g(addend, pe);
    shmem_barrier_all();
    return sum;
}
