/** OpenSHMEM for the JVM: the packages {@code io.jshmem} and {@code io.jshmem.data}, and every stock component. */
module io.jshmem {
    requires transitive io.jshmem.data;
    requires transitive io.jshmem.runtime;
    requires io.jshmem.bootstrap.pmi;
    requires io.jshmem.mtl.psm;
    requires io.jshmem.smsc.cma;
    requires io.jshmem.smsc.knem;
    requires io.jshmem.spml.ofi;
    requires io.jshmem.spml.sm;
    requires io.jshmem.spml.tcp;
    requires io.jshmem.spml.ucx;
    requires io.jshmem.sshmem.mmap;
}
