import org.jspecify.annotations.NullMarked;

/** The libc calls, for jshmem's own modules. */
@NullMarked
module io.jshmem.os {
    requires org.jspecify;

    exports io.jshmem.os to
            io.jshmem.bootstrap.pmi,
            io.jshmem.check,
            io.jshmem.launcher,
            io.jshmem.memheap,
            io.jshmem.mtl.psm,
            io.jshmem.runtime,
            io.jshmem.smsc.cma,
            io.jshmem.smsc.knem,
            io.jshmem.spml.common,
            io.jshmem.spml.ofi,
            io.jshmem.spml.sm,
            io.jshmem.spml.ucx,
            io.jshmem.sshmem.mmap;
}
