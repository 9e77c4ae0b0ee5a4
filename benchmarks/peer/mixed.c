/* Scalar operations on all six types, with a varying target: the twin of Mixed.java.
 * It borrows the harness of bench.c, and is built and run in the same way.
 *
 * An iteration picks a PE and a slot, and applies the operation to every type that has it: six
 * for puts and gets, two for fetch-add, one for compare-and-swap. First every loop runs against
 * every PE of the job. The timed loop then targets the PEs of PE 0's node.
 */
#define main bench_main
#include "bench.c"
#undef main
#include <unistd.h>

enum { SLOTS = 256, HOST_BYTES = 256 };

static char *bytes;
static short *shorts;
static int *ints;
static long *longs;
static float *floats;
static double *doubles;
static int targets[SLOTS];
static long done; /* iterations so far: iteration i takes slot i % SLOTS, on visit i / SLOTS */

#define VISIT(n) for (long i = done, end = (done += (n)); i < end; i++)
#define PUT_EACH_TYPE(then) \
    int slot = i % SLOTS, pe = targets[slot]; \
    char value = 1 + i / SLOTS % 64; \
    shmem_char_p(bytes + slot, value, pe), then; \
    shmem_short_p(shorts + slot, value, pe), then; \
    shmem_int_p(ints + slot, value, pe), then; \
    shmem_long_p(longs + slot, value, pe), then; \
    shmem_float_p(floats + slot, value, pe), then; \
    shmem_double_p(doubles + slot, value, pe), then

static void mixed_put(long n, size_t unused) {
    VISIT(n) {
        PUT_EACH_TYPE((void)0);
        if (slot == SLOTS - 1) shmem_quiet();
    }
    shmem_quiet();
}
static void mixed_put_quiet(long n, size_t unused) { VISIT(n) { PUT_EACH_TYPE(shmem_quiet()); } }
static void mixed_get(long n, size_t unused) {
    long sum = 0;
    VISIT(n) {
        int slot = i % SLOTS, pe = targets[slot];
        sum += shmem_char_g(bytes + slot, pe);
        sum += shmem_short_g(shorts + slot, pe);
        sum += shmem_int_g(ints + slot, pe);
        sum += shmem_long_g(longs + slot, pe);
        sum += (long)shmem_float_g(floats + slot, pe);
        sum += (long)shmem_double_g(doubles + slot, pe);
    }
    sink = sum;
}
static void mixed_fetch_add(long n, size_t unused) {
    long sum = 0;
    VISIT(n) {
        int slot = i % SLOTS, pe = targets[slot];
        sum += shmem_int_atomic_fetch_add(ints + slot, 1, pe);
        sum += shmem_long_atomic_fetch_add(longs + slot, 1, pe);
    }
    sink = sum;
}
/* On longs only: shmem_int_atomic_compare_swap of Open MPI 4.1.4 overruns its own stack frame. */
static void mixed_compare_swap(long n, size_t unused) {
    long sum = 0;
    VISIT(n) {
        int slot = i % SLOTS, pe = targets[slot], visit = i / SLOTS; /* so that every swap succeeds */
        sum += shmem_long_atomic_compare_swap(longs + slot, visit, visit + 1, pe);
    }
    sink = sum;
}

static const Test MIXED[] = {
    {"mixed_put", mixed_put, 0, 0, LATENCY},
    {"mixed_put_quiet", mixed_put_quiet, 0, 0, LATENCY},
    {"mixed_get", mixed_get, 0, 0, LATENCY},
    {"mixed_fetch_add", mixed_fetch_add, 0, 0, LATENCY},
    {"mixed_compare_swap", mixed_compare_swap, 0, 0, LATENCY},
};
#define EACH_TEST(t) for (const Test *t = MIXED; t < MIXED + sizeof MIXED / sizeof *t; t++)

/* Gives each slot a PE, in no simple order. With a host name, only the PEs that have the same. */
static void aim(const char *host) {
    int candidates[npes], count = 0;
    for (int pe = 0; pe < npes; pe++) {
        char theirs[HOST_BYTES];
        if (host != NULL) shmem_getmem(theirs, host, HOST_BYTES, pe);
        if (host == NULL || strcmp(theirs, host) == 0) candidates[count++] = pe;
    }
    for (uint32_t slot = 0; slot < SLOTS; slot++) targets[slot] = candidates[(slot * slot * 0x9E3779B1u >> 16) % count];
}

int main(int argc, char **argv) {
    shmem_init();
    me = shmem_my_pe(), npes = shmem_n_pes();
    agreed = zeroed(64);
    bytes = zeroed(SLOTS), shorts = zeroed(SLOTS * sizeof *shorts), ints = zeroed(SLOTS * sizeof *ints);
    longs = zeroed(SLOTS * sizeof *longs), floats = zeroed(SLOTS * sizeof *floats);
    doubles = zeroed(SLOTS * sizeof *doubles);
    char *host = zeroed(HOST_BYTES);
    gethostname(host, HOST_BYTES - 1);
    shmem_barrier_all();
    if (me == 0) {
        aim(NULL);
        EACH_TEST(t) t->run(SLOTS, 0);
        aim(host);
    }
    EACH_TEST(t) {
        int wanted = argc == 1;
        for (int a = 1; a < argc; a++) wanted |= strncmp(t->name, argv[a], strlen(argv[a])) == 0;
        if (!wanted) continue;
        shmem_barrier_all();
        REPEAT(SLOTS) ints[i] = longs[i] = 0;
        done = 0;
        measure(t);
    }
    shmem_finalize();
    return 0;
}
