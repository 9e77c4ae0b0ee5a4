/* The twin of examples/BucketSort.java: bucket_sort [KEYS_PER_PE]
 * OpenSHMEM has no variable all-to-all, so each PE reserves room with a fetch-add, then puts. */
#include "program.h"

enum { KEY_BITS = 20 };

static uint64_t scramble(uint64_t value) {
    uint64_t mixed = (value + 1) * 0x9E3779B97F4A7C15u;
    return (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15u;
}

static int owner(int key) { return (long)key * npes >> KEY_BITS; }

static uint64_t checksum(const int *keys, long count) {
    uint64_t sum = 0;
    for (long i = 0; i < count; i++) sum += scramble(keys[i]);
    return sum_over_pes(sum);
}

static void counting_sort(int *keys, long count) {
    int *filled = keys;
    int *occurrences = allocated(calloc(1 << KEY_BITS, sizeof *occurrences));
    for (long i = 0; i < count; i++) occurrences[keys[i]]++;
    for (int key = 0; key < 1 << KEY_BITS; key++)
        for (int left = occurrences[key]; left > 0; left--) *filled++ = key;
    free(occurrences);
}

/* Collective. Returns this PE's bucket in order, and its length in *received. */
static int *sort(const int *keys, long count, long *received) {
    long counts[npes], next[npes], room[npes], fullest = 0;
    memset(counts, 0, sizeof counts);
    for (long i = 0; i < count; i++) counts[owner(keys[i])]++;

    long *bucket_size = allocated(shmem_calloc(1, sizeof *bucket_size));
    shmem_barrier_all();
    for (int pe = 0; pe < npes; pe++) room[pe] = shmem_long_atomic_fetch_add(bucket_size, counts[pe], pe);
    shmem_barrier_all();
    for (int pe = 0; pe < npes; pe++) {
        long size = shmem_long_g(bucket_size, pe);
        if (size > fullest) fullest = size;
    }
    int *inbox = allocated(shmem_malloc((fullest + 1) * sizeof *inbox));
    int *outbox = allocated(shmem_malloc((count + 1) * sizeof *outbox));

    for (int pe = 0; pe < npes; pe++) next[pe] = pe == 0 ? 0 : next[pe - 1] + counts[pe - 1];
    for (long i = 0; i < count; i++) outbox[next[owner(keys[i])]++] = keys[i];
    for (int step = 0; step < npes; step++) {
        int pe = (me + step) % npes;
        shmem_int_put_nbi(inbox + room[pe], outbox + next[pe] - counts[pe], counts[pe], pe);
    }
    shmem_barrier_all();
    *received = *bucket_size;
    counting_sort(inbox, *received);

    shmem_free(outbox);
    shmem_free(bucket_size);
    return inbox;
}

int main(int argc, char **argv) {
    join_job();
    long count = argument(argc, argv, 1, 1000000), received;
    int *keys = allocated(malloc((count + 1) * sizeof *keys));
    for (long i = 0; i < count; i++) keys[i] = scramble(me * count + i) >> (64 - KEY_BITS);
    shmem_barrier_all();

    long start = millis();
    int *sorted = sort(keys, count, &received);
    shmem_barrier_all();
    long elapsed = millis() - start;

    for (long i = 0; i < received; i++)
        if (owner(sorted[i]) != me || (i > 0 && sorted[i - 1] > sorted[i])) fail("a key is out of place");
    long total = sum_over_pes(received);
    uint64_t after = checksum(sorted, received);
    if (after != checksum(keys, count) || total != count * npes) fail("the sorted keys are not the keys that went in");
    if (me == 0) {
        printf("%ld keys sorted on %d PEs in %ld ms\n", total, npes, elapsed);
        printf("Verified: in order and complete, checksum %016" PRIx64 "\n", after);
    }
    shmem_finalize();
    return 0;
}
