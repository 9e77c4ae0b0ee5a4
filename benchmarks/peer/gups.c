/* The twin of examples/Gups.java: gups [LOG2_WORDS] */
#include "program.h"

static uint64_t next(uint64_t random) { return random << 1 ^ (random >> 63 ? 7 : 0); }

static uint64_t stream_at(long n) {
    if (n == 0) return 1;
    uint64_t root = stream_at(n / 2), square = 0;
    for (int bit = 63; bit >= 0; bit--) square = next(square) ^ (root >> bit & 1 ? root : 0);
    return n % 2 == 0 ? square : next(square);
}

int main(int argc, char **argv) {
    join_job();
    long words = 1L << argument(argc, argv, 1, 20), updates = 4 * words;
    long block = (words + npes - 1) / npes, first_word = me * block;
    long mine = words - first_word < block ? words - first_word : block;
    uint64_t *serial = allocated(malloc(block * sizeof *serial));
    uint64_t *table = allocated(shmem_malloc(block * sizeof *table));
    for (long i = 0; i < mine; i++) table[i] = serial[i] = first_word + i;
    shmem_barrier_all();

    long start = millis(), from = updates * me / npes, to = updates * (me + 1) / npes;
    uint64_t random = stream_at(from);
    for (long i = from; i < to; i++) {
        random = next(random);
        long word = random & (words - 1);
        shmem_ulong_atomic_xor(table + word % block, random, word / block);
        if (i % 1024 == 1023) shmem_quiet(); /* over a network, OSHMEM would queue without limit */
    }
    shmem_barrier_all();
    long elapsed = millis() - start;

    random = 1;
    for (long i = 0; i < updates; i++) {
        random = next(random);
        long index = (long)(random & (words - 1)) - first_word;
        if (index >= 0 && index < mine) serial[index] ^= random;
    }
    uint64_t checksum = 0;
    for (long i = 0; i < mine; i++) {
        if (table[i] != serial[i]) fail("a word differs from the serial run");
        checksum += table[i] * (2 * (first_word + i) + 1);
    }
    checksum = sum_over_pes(checksum);
    if (me == 0) {
        printf("%ld updates of %ld words on %d PEs in %ld ms\n", updates, words, npes, elapsed);
        printf("Verified: equal to a serial run, checksum %016" PRIx64 "\n", checksum);
    }
    shmem_finalize();
    return 0;
}
