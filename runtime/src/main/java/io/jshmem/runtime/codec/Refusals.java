package io.jshmem.runtime.codec;

import java.util.Locale;

/** The exceptions of the formats, built here so that the methods that throw them stay small enough to inline. */
final class Refusals {
    private Refusals() {}

    static NullPointerException nullValue(String name) {
        return new NullPointerException("cannot encode null as " + name
                + ": only components and elements may be null. Wrap the value in a record.");
    }

    static IllegalArgumentException cannotEncode(String name, RuntimeException cause) {
        return new IllegalArgumentException("cannot encode this " + name + ": " + reason(cause), cause);
    }

    static IllegalArgumentException cannotDecode(String name, int length, RuntimeException cause) {
        return new IllegalArgumentException(
                "cannot decode " + length + " bytes as " + name + ": " + reason(cause), cause);
    }

    static IllegalArgumentException wrongLength(String name, int length, int expected) {
        return new IllegalArgumentException(
                "cannot decode " + length + " bytes as " + name + ", which takes " + expected);
    }

    static IllegalArgumentException tooLarge(long bytes) {
        return new IllegalArgumentException(String.format(
                Locale.ROOT, "it takes at least %,d bytes, and the limit is 1 GiB. Split it into parts.", bytes));
    }

    static IllegalArgumentException changed() {
        return new IllegalArgumentException("it changed while it was encoded. Keep other threads away from it.");
    }

    static IllegalArgumentException corrupt(String finding) {
        return new IllegalArgumentException("they are cut, corrupt or of another type: " + finding);
    }

    static RuntimeException notPermitted(Object value) {
        return new ClassCastException(value.getClass().getName() + " is none of the permitted records");
    }

    static RuntimeException unknownTag(int tag, int records) {
        return notOneOf("a subtype's number", tag & 0xff, records);
    }

    static IllegalArgumentException notOneOf(String what, int found, int choices) {
        return corrupt(what + " is " + found + ", and must be below " + choices);
    }

    private static String reason(RuntimeException cause) {
        return (cause.getClass() == IllegalArgumentException.class || cause instanceof DeepStack.TooDeep)
                        && cause.getMessage() != null
                ? cause.getMessage()
                : cause.toString();
    }
}
