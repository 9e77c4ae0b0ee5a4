package io.jshmem.runtime.local;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Each main method throws, which shows which one ran. */
@SuppressWarnings("DoNotCallSuggester")
class MainMethodTest {
    static class Both {
        static void main() throws IOException {
            throw new IOException("without arguments");
        }

        void main(String[] args) throws IOException {
            throw new IOException("with " + args[0]);
        }
    }

    static final class Heir extends Both {}

    interface Default {
        default void main() throws IOException {
            throw new IOException("default");
        }
    }

    static final class Implementer implements Default {}

    static final class WrongResult {
        static int main() {
            return 0;
        }
    }

    record NoConstructor(int field) implements Default {}

    @Test
    void itChoosesAsTheJavaCommandDoes() {
        assertThatThrownBy(() -> call(Both.class))
                .isInstanceOf(IOException.class)
                .hasMessage("with x");
        assertThatThrownBy(() -> call(Heir.class)).hasMessage("with x");
        assertThatThrownBy(() -> call(Implementer.class)).hasMessage("default");
    }

    @Test
    void aClassThatCannotRunIsAUsageError() {
        assertThatThrownBy(() -> call(WrongResult.class))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("no method void main()");
        assertThatThrownBy(() -> call(NoConstructor.class))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("constructor without parameters");
        assertThatThrownBy(() -> MainMethod.call("no.Such", new String[0]))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("cannot find the class no.Such");
    }

    private static void call(Class<?> type) throws Throwable {
        MainMethod.call(type.getName(), new String[] {"x"});
    }
}
