package io.jshmem.bootstrap.pmi;

import io.jshmem.spi.ComponentException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/**
 * The launcher as PMI-1 shows it: one table of short texts for the whole job. A value goes as Base64 in chunks, each
 * under its PE, its index and its key, and each starting with a mark that says whether more follow.
 */
final class Pmi1Launcher implements Launcher {
    /** Slurm reads no longer line, whatever it gives as the longest value. */
    private static final int LONGEST_LINE = 1023;

    private static final int LONGEST_KEY = 64;
    private static final String MORE = "m";
    private static final String LAST = "z";

    private final Pmi1Wire wire;
    private final int rank;
    private final int size;
    private final String table;
    private final int chunkLength;

    Pmi1Launcher(Pmi1Wire wire, int rank, int size) {
        this.wire = wire;
        this.rank = rank;
        this.size = size;
        require(wire.ask("cmd=init pmi_version=1 pmi_subversion=1"), "cmd");
        int longestValue = Integer.parseInt(require(wire.ask("cmd=get_maxes"), "vallen_max")) - 1;
        table = require(wire.ask("cmd=get_my_kvsname"), "kvsname");
        int room = LONGEST_LINE - putRequest("", "\n").length() - LONGEST_KEY;
        chunkLength = Math.min(longestValue, room) - MORE.length();
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void put(String key, byte[] value) {
        String text = Base64.getUrlEncoder().withoutPadding().encodeToString(value);
        for (int index = 0; index == 0 || index * chunkLength < text.length(); index++) {
            int end = Math.min(text.length(), (index + 1) * chunkLength);
            String chunk = (end < text.length() ? MORE : LAST) + text.substring(index * chunkLength, end);
            require(wire.ask(putRequest(chunkKey(rank, index, key), chunk)), "cmd");
        }
    }

    @Override
    public void fence() {
        require(wire.barrier(), "cmd");
    }

    @Override
    public Optional<byte[]> get(int pe, String key) {
        StringBuilder text = new StringBuilder();
        String chunk = MORE;
        for (int index = 0; chunk.startsWith(MORE); index++) {
            Map<String, String> reply = wire.ask("cmd=get kvsname=" + table + " key=" + chunkKey(pe, index, key));
            if (!isGood(reply)) {
                return Optional.empty();
            }
            chunk = require(reply, "value");
            text.append(chunk, MORE.length(), chunk.length());
        }
        return Optional.of(Base64.getUrlDecoder().decode(text.toString()));
    }

    @Override
    public boolean showsValuesEarly() {
        return false;
    }

    @Override
    public boolean announce(String news) {
        return false;
    }

    @Override
    public void abort(int status) {
        wire.abort(status);
    }

    /** MPICH's mpiexec kills the others and reports success; srun lets them wait for ever. */
    @Override
    public boolean failsDeserters() {
        return false;
    }

    @Override
    public void leave() {
        require(wire.ask("cmd=finalize"), "cmd");
    }

    private String putRequest(String key, String value) {
        return "cmd=put kvsname=" + table + " key=" + key + " value=" + value;
    }

    /** Base 36 keeps the longest key of the largest job within the limit. */
    private static String chunkKey(int pe, int index, String key) {
        return String.join(
                ".", Integer.toString(pe, Character.MAX_RADIX), Integer.toString(index, Character.MAX_RADIX), key);
    }

    private static boolean isGood(Map<String, String> reply) {
        return reply.getOrDefault("rc", "0").equals("0");
    }

    private static String require(Map<String, String> reply, String name) {
        String value = reply.get(name);
        if (value == null || !isGood(reply)) {
            throw new ComponentException("The launcher refused a PMI-1 request, with " + reply
                    + ". See its own messages, or use a launcher that speaks PMIx.");
        }
        return value;
    }
}
