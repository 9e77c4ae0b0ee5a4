package io.jshmem.tck;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.TestAbortedException;

/** A numbered demand. A number keeps its meaning for good. */
record Rule(String number, String text) {
    /** Build tools show a dynamic test by its index, so the failure itself names the rule. */
    DynamicTest test(Setup setup, Executable check) {
        return DynamicTest.dynamicTest(toString(), () -> {
            try {
                check.execute();
            } catch (TestAbortedException e) {
                throw e;
            } catch (Throwable e) {
                throw new AssertionError(this + " Broken with " + setup + ": " + describe(e), e);
            }
        });
    }

    static String describe(Throwable e) {
        return e instanceof AssertionError && e.getMessage() != null ? e.getMessage() : e.toString();
    }

    @Override
    public String toString() {
        return number + " " + text;
    }
}
