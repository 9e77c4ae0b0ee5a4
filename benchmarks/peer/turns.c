/* The twin of FirstTurns.java: turns COUNT. A turn is a round trip of 16 B and an all-reduce of 128 B. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int me;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    long count = atol(argv[1]);
    double ball[2] = {0}, sums[16] = {0}, answer = 0;
    MPI_Barrier(MPI_COMM_WORLD);

    double start = MPI_Wtime();
    for (long turn = 0; turn < count; turn++) {
        if (me == 0) {
            MPI_Send(ball, 2, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
            MPI_Recv(ball, 2, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else if (me == 1) {
            MPI_Recv(ball, 2, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            ball[1]++;
            MPI_Send(ball, 2, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
        }
        sums[15] = ball[1];
        MPI_Allreduce(MPI_IN_PLACE, sums, 16, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        answer += sums[15];
    }
    double seconds = MPI_Wtime() - start;

    if (me == 0) printf("%ld turns in %ld ms\nVerified: %ld\n", count, (long)(1e3 * seconds), (long)answer);
    MPI_Finalize();
    return 0;
}
