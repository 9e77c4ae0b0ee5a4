/* The twin of FirstCalls.java: cold barrier|allreduce|pingpong COUNT */
#include "program.h"

int main(int argc, char **argv) {
    join_job();
    const char *call = argv[1];
    long count = argument(argc, argv, 2, 0), answer = 0;
    long *flag = allocated(shmem_calloc(1, sizeof *flag)), *mine = allocated(shmem_calloc(2, sizeof *mine));
    long *sums = allocated(shmem_calloc(2, sizeof *sums));
    long *work = allocated(shmem_calloc(2 * SHMEM_REDUCE_MIN_WRKDATA_SIZE, sizeof *work));
    long *sync = allocated(shmem_malloc(2 * SHMEM_REDUCE_SYNC_SIZE * sizeof *sync));
    for (int i = 0; i < 2 * SHMEM_REDUCE_SYNC_SIZE; i++) sync[i] = SHMEM_SYNC_VALUE;
    shmem_barrier_all();

    long start = millis();
    if (strcmp(call, "barrier") == 0) {
        for (; answer < count; answer++) shmem_barrier_all();
    } else if (strcmp(call, "allreduce") == 0) {
        for (long i = 0; i < count; i++) {
            long turn = i % 2;
            mine[turn] = i;
            shmem_long_sum_to_all(sums + turn, mine + turn, 1, 0, 0, npes, work + turn * SHMEM_REDUCE_MIN_WRKDATA_SIZE,
                                  sync + turn * SHMEM_REDUCE_SYNC_SIZE);
            answer += sums[turn];
        }
    } else if (me < 2) {
        while (answer < count) {
            answer++;
            if (me == 0) shmem_long_p(flag, answer, 1);
            shmem_long_wait_until(flag, SHMEM_CMP_EQ, answer);
            if (me == 1) shmem_long_p(flag, answer, 0);
        }
    }
    long elapsed = millis() - start;

    if (me == 0) printf("%ld times %s in %ld ms\nVerified: %ld\n", count, call, elapsed, answer);
    shmem_finalize();
    return 0;
}
