package io.jshmem.spml.ofi;

import io.jshmem.os.NativeFunction;
import io.jshmem.spml.common.NativeStruct;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;

/** One of libfabric's objects. Its functions stand in tables that it points at, and take it as their first argument. */
record Fid(StructLayout layout, long address) {
    long get(String field) {
        return new NativeStruct(layout, address).get(field);
    }

    NativeFunction function(String table, StructLayout tableLayout, String name) {
        return new NativeFunction(MemorySegment.ofAddress(new NativeStruct(tableLayout, get(table)).get(name)));
    }

    int bind(Fid other, long flags) {
        return (int) function("fid.ops", FiAbi.OPS, "bind").call(address, other.address, flags);
    }

    int control(int command, long argument) {
        return (int) function("fid.ops", FiAbi.OPS, "control").call(address, command, argument);
    }

    void close() {
        function("fid.ops", FiAbi.OPS, "close").call(address);
    }
}
