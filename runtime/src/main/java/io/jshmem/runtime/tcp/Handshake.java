package io.jshmem.runtime.tcp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * One connection's proof that both ends know the job's secret, which never travels.
 *
 * <pre>
 * greeting   PE      magic (8) | nonce (16)
 * challenge  PE 0    another magic (8) | nonce (16)
 * claim      PE      number (4) | size (4) | version of jshmem (32) | HMAC (32)
 * proof      PE 0    HMAC (32), or zeros if the claim's was wrong
 * </pre>
 *
 * Each HMAC-SHA256 covers all that came before it. Every version of jshmem must keep this layout, so that two can tell
 * each other that they differ.
 */
final class Handshake {
    /** A test holds it to the pom's. */
    static final String VERSION = "0.2.0";

    static final int GREETING_END = 24;
    static final int CHALLENGE_END = 48;
    static final int CLAIM_END = 120;
    static final int PROOF_END = 152;

    private static final long GREETING = 0x6a73686d656d_3f3fL;
    private static final long CHALLENGE = 0x6a73686d656d_2121L;
    private static final int NONCE_BYTES = 16;
    private static final int VERSION_BYTES = 32;
    private static final int HMAC_BYTES = 32;
    private static final String ALGORITHM = "HmacSHA256";
    private static final SecureRandom RANDOM = new SecureRandom();

    /** What a process says of itself. */
    record Claim(int pe, int pes, String version) {}

    private final byte[] secret;
    private final byte[] said = new byte[PROOF_END];
    private final ByteBuffer transcript = ByteBuffer.wrap(said);

    Handshake(byte[] secret) {
        this.secret = secret;
    }

    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** Where the other end's message goes that ends at {@code end}. It is whole when none of the buffer remains. */
    ByteBuffer upTo(int end) {
        return transcript.limit(end);
    }

    int position() {
        return transcript.position();
    }

    ByteBuffer greet() {
        upTo(GREETING_END).putLong(GREETING).put(randomBytes(NONCE_BYTES));
        return since(0);
    }

    boolean isGreeting() {
        return transcript.getLong(0) == GREETING;
    }

    ByteBuffer challenge() {
        upTo(CHALLENGE_END).putLong(CHALLENGE).put(randomBytes(NONCE_BYTES));
        return since(GREETING_END);
    }

    boolean isChallenge() {
        return transcript.getLong(GREETING_END) == CHALLENGE;
    }

    ByteBuffer claim(Claim claim) {
        upTo(CLAIM_END).putInt(claim.pe()).putInt(claim.pes());
        transcript.put(Arrays.copyOf(claim.version().getBytes(US_ASCII), VERSION_BYTES));
        transcript.put(hmac(position()));
        return since(CHALLENGE_END);
    }

    Claim claim() {
        String version = new String(said, CHALLENGE_END + 2 * Integer.BYTES, VERSION_BYTES, US_ASCII);
        return new Claim(
                transcript.getInt(CHALLENGE_END), transcript.getInt(CHALLENGE_END + Integer.BYTES), version.trim());
    }

    ByteBuffer prove() {
        byte[] proof = isSigned() ? hmac(CLAIM_END) : new byte[HMAC_BYTES];
        upTo(PROOF_END).put(proof);
        return since(CLAIM_END);
    }

    /** Whether the last message ends with the right HMAC. */
    boolean isSigned() {
        int start = position() - HMAC_BYTES;
        return MessageDigest.isEqual(hmac(start), Arrays.copyOfRange(said, start, position()));
    }

    private ByteBuffer since(int start) {
        return ByteBuffer.wrap(said, start, position() - start);
    }

    private byte[] hmac(int length) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
            mac.update(said, 0, length);
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JVM has " + ALGORITHM, e);
        }
    }
}
