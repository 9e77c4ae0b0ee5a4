package io.jshmem.spml.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The messages by which two PEs prove to each other that they know the job's secret, which itself never travels.
 *
 * <pre>
 * greeting   dialler   version (4) | dialler's PE (4) | acceptor's PE (4) | dialler's port (4) | nonce (16) | HMAC (32)
 * challenge  acceptor  nonce (16) | HMAC (32)
 * proof      dialler   HMAC (32)
 * verdict    acceptor  1 if this socket is to be the pair's connection, or 0
 * </pre>
 *
 * Each HMAC-SHA256 covers the job's id and all that was said before it, so none can stand for another, and the last two
 * cover a nonce that their reader has just made. The greeting's lets the acceptor drop a stranger without a word.
 * Only the control thread uses an instance.
 */
final class Handshake {
    static final int GREETING_BYTES = 64;
    static final int CHALLENGE_BYTES = 48;
    static final int PROOF_BYTES = 32;
    static final int SECRET_BYTES = 32;

    private static final int VERSION = 0x6A736801;
    private static final int NONCE_BYTES = 16;
    private static final String ALGORITHM = "HmacSHA256";

    private final SecureRandom random = new SecureRandom();
    private final Mac mac;
    private final byte[] jobId;

    Handshake(byte[] secret, long jobId) {
        this.jobId = ByteBuffer.allocate(Long.BYTES).putLong(jobId).array();
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JVM has " + ALGORITHM, e);
        }
    }

    static byte[] newSecret() {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return secret;
    }

    /** One socket's side of the exchange. It reads no byte beyond the message that it expects. */
    final class Exchange {
        private final SocketChannel socket;
        private final byte[] said = new byte[GREETING_BYTES + CHALLENGE_BYTES + PROOF_BYTES + 1];
        private final ByteBuffer transcript = ByteBuffer.wrap(said).limit(0);

        Exchange(SocketChannel socket) {
            this.socket = socket;
        }

        void greet(int from, int to, int port) throws IOException {
            expect(GREETING_BYTES);
            transcript.putInt(VERSION).putInt(from).putInt(to).putInt(port).put(nonce());
            signAndSend(0);
            expect(CHALLENGE_BYTES);
        }

        void expectGreeting() {
            expect(GREETING_BYTES);
        }

        /** Whether the greeting that has arrived is signed, and meant for this PE. */
        boolean isGreetingFor(int myPe) {
            return isSigned() && transcript.getInt(0) == VERSION && transcript.getInt(8) == myPe;
        }

        int diallersPe() {
            return transcript.getInt(4);
        }

        int diallersPort() {
            return transcript.getInt(12);
        }

        void challenge() throws IOException {
            expect(CHALLENGE_BYTES);
            transcript.put(nonce());
            signAndSend(GREETING_BYTES);
            expect(PROOF_BYTES);
        }

        void prove() throws IOException {
            expect(PROOF_BYTES);
            signAndSend(GREETING_BYTES + CHALLENGE_BYTES);
            expect(1);
        }

        void sendVerdict(boolean accepted) throws IOException {
            send(ByteBuffer.wrap(new byte[] {(byte) (accepted ? 1 : 0)}));
        }

        boolean isAccepted() {
            return said[said.length - 1] == 1;
        }

        /** Says whether the expected message is there whole. */
        boolean read() throws IOException {
            if (socket.read(transcript) < 0) {
                throw new EOFException("what listens there hung up");
            }
            return !transcript.hasRemaining();
        }

        /** Whether the message that has arrived ends with the right HMAC. */
        boolean isSigned() {
            int end = transcript.position();
            return MessageDigest.isEqual(sign(end - PROOF_BYTES), Arrays.copyOfRange(said, end - PROOF_BYTES, end));
        }

        private void expect(int bytes) {
            transcript.limit(transcript.position() + bytes);
        }

        private void signAndSend(int from) throws IOException {
            transcript.put(sign(transcript.position()));
            send(ByteBuffer.wrap(said, from, transcript.position() - from));
        }

        private byte[] sign(int length) {
            mac.update(jobId);
            mac.update(said, 0, length);
            return mac.doFinal();
        }

        private void send(ByteBuffer message) throws IOException {
            socket.write(message);
            if (message.hasRemaining()) {
                throw new IOException("a new socket did not take " + message.remaining() + " bytes");
            }
        }
    }

    private byte[] nonce() {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        return nonce;
    }
}
