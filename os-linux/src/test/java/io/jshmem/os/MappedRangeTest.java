package io.jshmem.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MappedRangeTest {
    /** Longer than anything the JVM maps, so that it cannot take the whole range over when we let go. */
    private static final long LENGTH = 1L << 36;

    private int fd;
    private MemorySegment memory;

    @BeforeEach
    void map() {
        fd = MemoryFiles.createAnonymous("range");
        assertThat(MemoryFiles.setLength(fd, LENGTH)).isZero();
        memory = mapTheFile();
    }

    @AfterEach
    void closeTheFile() {
        MemoryFiles.close(fd);
    }

    @Test
    void aRangeThatNobodyWasGivenIsUnmappedAtOnce() {
        MappedRange range = MappedRange.adopt(memory.address(), LENGTH);
        assertThat(isMapped()).isTrue();
        range.release();
        assertThat(isMapped()).isFalse();
        assertThat(MappedRange.behind(memory)).isNull();
    }

    @Test
    void aHolderMayWriteAfterTheReleaseAndReachesNoFile() {
        MappedRange.adopt(memory.address(), LENGTH);
        MappedRange held = MappedRange.behind(memory);
        memory.set(JAVA_LONG, 0, 1);
        held.release();
        try {
            System.gc();
            memory.set(JAVA_LONG, 0, 2);
        } finally {
            Reference.reachabilityFence(held);
        }

        MemorySegment file = mapTheFile();
        assertThat(file.get(JAVA_LONG, 0)).isEqualTo(1);
        Mappings.unmap(file.address(), LENGTH);
    }

    @Test
    void aReleaseLetsGoOfTheFileEvenWhereUlimitRefusesPrivatePages() {
        MappedRange.adopt(memory.address(), LENGTH);
        MappedRange held = MappedRange.behind(memory);
        memory.set(JAVA_LONG, 0, 1);
        int dataLimit = 2;
        MemorySegment limits = Arena.ofAuto().allocate(JAVA_LONG, 2);
        LibcFunction setLimit = LibcFunction.returningInt("setrlimit");
        assertThat(LibcFunction.returningInt("getrlimit").call(dataLimit, limits.address()))
                .isZero();
        long before = limits.get(JAVA_LONG, 0);
        try {
            limits.set(JAVA_LONG, 0, LENGTH / 2);
            assertThat(setLimit.call(dataLimit, limits.address())).isZero();
            held.release();
            assertThat(memory.get(JAVA_LONG, 0)).isZero();
            memory.set(JAVA_LONG, 0, 2);
        } finally {
            limits.set(JAVA_LONG, 0, before);
            setLimit.call(dataLimit, limits.address());
            Reference.reachabilityFence(limits);
            Reference.reachabilityFence(held);
        }
    }

    @Test
    void theAddressesGoWithTheLastHolder() throws InterruptedException {
        MappedRange.adopt(memory.address(), LENGTH);
        MappedRange.behind(memory).release();
        for (int tries = 0; tries < 500 && isMapped(); tries++) {
            System.gc();
            Thread.sleep(10);
        }
        assertThat(isMapped()).isFalse();
    }

    @Test
    void onlyLiveMemoryWithinTheRangeFindsIt() {
        MappedRange range = MappedRange.adopt(memory.address(), LENGTH);
        MemorySegment dead;
        try (Arena arena = Arena.ofConfined()) {
            dead = memory.reinterpret(arena, null);
        }
        assertThat(MappedRange.behind(dead)).isNull();
        assertThat(MappedRange.behind(memory.reinterpret(LENGTH + 1))).isNull();
        assertThat(MappedRange.behind(MemorySegment.ofArray(new long[1]))).isNull();
        assertThat(MappedRange.behind(memory.asSlice(0, 8))).isSameAs(range);
        range.release();
    }

    private MemorySegment mapTheFile() {
        long address = Mappings.mapAligned(fd, LENGTH, Mappings.PAGE_SIZE);
        assertThat(address).isPositive();
        return MemorySegment.ofAddress(address).reinterpret(LENGTH);
    }

    /** madvise answers ENOMEM if any of the range is not mapped. */
    private boolean isMapped() {
        int normal = 0;
        return LibcFunction.returningInt("madvise").call(memory.address(), LENGTH, normal) == 0;
    }
}
