package io.jshmem.launcher.job;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file of {@code --output-dir}. A write that fails is reported and not thrown, so the console still gets the output. */
final class OutputCopy extends OutputStream {
    private final Path file;
    private final OutputStream stream;
    private final Console console;
    private boolean broken;

    private OutputCopy(Path file, Console console) throws IOException {
        this.file = file;
        this.stream = new FileOutputStream(file.toFile());
        this.console = console;
    }

    /** Without a folder, the stream discards what it gets. */
    static OutputStream open(@Nullable Path folder, String name, Console console) throws IOException {
        if (folder == null) {
            return OutputStream.nullOutputStream();
        }
        try {
            return new OutputCopy(Files.createDirectories(folder).resolve(name), console);
        } catch (IOException e) {
            throw new IOException(
                    "--output-dir " + folder + " cannot be written (" + e + "). Name a writable folder.", e);
        }
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
        try {
            if (!broken) {
                stream.write(bytes, from, count);
            }
        } catch (IOException e) {
            fail(e);
        }
    }

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException e) {
            fail(e);
        }
    }

    private void fail(IOException cause) {
        broken = true;
        console.failed(new IOException(file + ": " + cause.getMessage(), cause));
    }
}
