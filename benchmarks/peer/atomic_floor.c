/* The hardware's limit for an atomic, and for a store that is complete before the next load: one locked instruction
 * on a word in this core's own cache, with no library. Prints the median of TRIALS trials in nanoseconds. */
#define _POSIX_C_SOURCE 200809L
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TRIALS = 7, REPEATS = 10000000 };
static _Atomic long word;

static void fetch_add(void) { for (long i = 0; i < REPEATS; i++) atomic_fetch_add(&word, 1); }
static void store_and_fence(void) { for (long i = 0; i < REPEATS; i++) atomic_store(&word, i); }
static int by_value(const void *a, const void *b) { return *(const long *)a - *(const long *)b; }

static void measure(const char *name, void (*loop)(void)) {
    long nanos[TRIALS];
    for (int trial = 0; trial < TRIALS; trial++) {
        struct timespec from, to;
        clock_gettime(CLOCK_MONOTONIC, &from);
        loop();
        clock_gettime(CLOCK_MONOTONIC, &to);
        nanos[trial] = (to.tv_sec - from.tv_sec) * 1000000000L + to.tv_nsec - from.tv_nsec;
    }
    qsort(nanos, TRIALS, sizeof *nanos, by_value);
    printf("%s %.2f ns\n", name, (double)nanos[TRIALS / 2] / REPEATS);
}

int main(void) {
    measure("fetch_add", fetch_add);
    measure("store_and_fence", store_and_fence);
    return 0;
}
