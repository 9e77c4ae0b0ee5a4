package io.jshmem.launcher;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Java decodes its arguments and file names by the locale, and puts U+FFFD in place of any byte that does not fit. Such
 * a name finds no file, and such an argument would reach the PEs changed.
 */
final class LocaleCheck {
    private static final char LOST = '\uFFFD';

    private LocaleCheck() {}

    static void ofArguments(List<String> arguments) throws IOException {
        for (String argument : arguments) {
            if (argument.indexOf(LOST) >= 0 && !commandLineDecodes()) {
                throw refusal("the argument", argument);
            }
        }
    }

    /** The path that a word of the command line names. */
    static Path absolute(String word) {
        String folder = System.getProperty("user.dir");
        if (!word.startsWith("/") && folder.indexOf(LOST) >= 0) {
            throw refusal("the name of the working directory", folder);
        }
        return Path.of(word).toAbsolutePath();
    }

    /** If it does, the user has typed U+FFFD itself. */
    private static boolean commandLineDecodes() throws IOException {
        try {
            Files.readString(Path.of("/proc/self/cmdline"), Charset.forName(encoding()));
            return true;
        } catch (CharacterCodingException _) {
            return false;
        }
    }

    private static SetupException refusal(String what, String text) {
        String cure = encoding().equals("UTF-8")
                ? "Convert it to UTF-8, or set LC_ALL to the locale that it is written in."
                : "Set LC_ALL=C.UTF-8, or another UTF-8 locale that 'locale -a' lists.";
        return new SetupException(what + " '" + text.replace(LOST, '?') + "' has characters outside "
                + Charset.forName(encoding()) + ", the encoding of this locale, and Java would lose them. " + cure);
    }

    private static String encoding() {
        return System.getProperty("native.encoding");
    }
}
