import io.jshmem.*;
import io.jshmem.data.*;

// Solves Ax = b, where A is a symmetric positive definite matrix in a Matrix Market file, and b is all ones. Every 100
// steps it saves its state in FOLDER, and it starts from there if it can. The answer has the same bits on any number of
// PEs, also after a restart on another number. SparseMatrix.java reads and multiplies.
//
//   ./jshmem run -n 4 examples/ConjugateGradient.java MATRIX.mtx FOLDER

void main(String[] args) {
    if (args.length != 2) throw new IllegalArgumentException("Usage: ConjugateGradient MATRIX.mtx FOLDER");
    Shmem.run(shmem -> solve(SparseMatrix.read(shmem.world(), Path.of(args[0])), Path.of(args[1])));
}

void solve(SparseMatrix a, Path folder) {
    Partition rows = a.rows();
    double[] x = a.vector(0), r = a.vector(1), p = a.vector(1), q = a.vector(0);
    Checkpoint state = Checkpoint.in(rows.team(), folder).add("x", rows, x).add("r", rows, r).add("p", rows, p);
    long step = state.restore().orElse(0), n = rows.length();
    for (double rr = dot(rows, r, r); rr > 1e-20 * n && step < 100 * n; ) {
        a.multiply(p, q);
        double alpha = rr / dot(rows, p, q);
        for (int i = 0; i < rows.count(); i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
        }
        double next = dot(rows, r, r), beta = next / rr;
        for (int i = 0; i < rows.count(); i++) p[i] = r[i] + beta * p[i];
        rr = next;
        if (++step % 100 == 0) state.save(step);
    }

    a.multiply(x, q);
    Arrays.setAll(q, i -> q[i] - 1);
    double residual = Math.sqrt(dot(rows, q, q) / n);
    if (!(residual < 1e-6)) {
        throw new IllegalStateException(
                "The residual is " + residual + ". Is the matrix positive definite, and was " + folder + " saved from it?");
    }
    String norm = Double.toHexString(dot(rows, x, x));
    if (rows.team().myPe() == 0) IO.println("Verified: " + step + " steps, residual " + residual + ", x.x = " + norm);
}

double dot(Partition rows, double[] u, double[] v) {
    return new ExactSum().addProducts(u, v, 0, rows.count()).total(rows.team());
}
