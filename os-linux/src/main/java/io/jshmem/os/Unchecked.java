package io.jshmem.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** Restricted calls for modules that are built on this one, so that a program need not grant those native access too. */
public final class Unchecked {
    /** All of memory. Through this constant an access compiles to a bare load or store. */
    public static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private Unchecked() {}

    /** Loads a library for the life of the process, or throws {@link IllegalArgumentException}. */
    public static SymbolLookup load(String name) {
        return SymbolLookup.libraryLookup(name, Arena.global());
    }
}
