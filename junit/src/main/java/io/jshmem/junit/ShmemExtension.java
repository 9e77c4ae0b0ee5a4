package io.jshmem.junit;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes one test for each size of job. */
final class ShmemExtension implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), ShmemTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        ShmemTest test = AnnotationSupport.findAnnotation(context.getTestMethod(), ShmemTest.class)
                .orElseThrow();
        if (test.pes().length == 0 || Arrays.stream(test.pes()).anyMatch(pes -> pes < 1)) {
            throw new ExtensionConfigurationException("@ShmemTest has pes = " + Arrays.toString(test.pes())
                    + ", but needs at least one number, and each from 1 up.");
        }
        return Arrays.stream(test.pes()).mapToObj(pes -> new OfSize(test, pes));
    }

    private record OfSize(ShmemTest test, int pes) implements TestTemplateInvocationContext {
        @Override
        public String getDisplayName(int invocationIndex) {
            return pes + (pes == 1 ? " PE" : " PEs");
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(new TestJob(test, pes));
        }
    }
}
