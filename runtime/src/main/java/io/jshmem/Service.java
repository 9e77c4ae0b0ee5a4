package io.jshmem;

import io.jshmem.runtime.message.Drains;
import io.jshmem.runtime.message.MailboxState;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Questions and answers between the members of a team, made by {@link Team#newService(Class, Class, Handler)}.
 *
 * {@snippet :
 * Service<String, Integer> ages = shmem.world().newService(String.class, Integer.class, (from, name) -> table.get(name));
 * int age = ages.call(owner, "Ada");                  // waits for the answer
 * ages.call(owner, "Alan", answer -> sum[0] += answer);   // buffered
 * ages.drain();                                       // every member's calls have been answered
 * }
 *
 * <p>A service belongs to the thread that made it. Its handler and the {@code then}s are receivers, as those of a {@link
 * Mailbox} are: they run on that thread, only inside this service's calls, and may make buffered calls but no blocking one.
 * So a PE answers only while it is in such a call, and a phase ends with {@link #drain()}. One PE's questions to another
 * are answered in order.
 *
 * @param <Q> the type of the questions
 * @param <R> the type of the answers
 */
public final class Service<Q, R> {
    /**
     * Answers questions.
     *
     * @param <Q> the type of the questions
     * @param <R> the type of the answers, which are never null
     */
    @FunctionalInterface
    public interface Handler<Q, R> {
        /** {@code from} is a number in the team. An exception goes to the caller, as a {@link ShmemException} that quotes it. */
        R answer(int from, Q question);
    }

    private final Mailbox<Q> asking;
    private final MailboxState<Q> questions;
    private final MailboxState<R> answers;

    /** By member, who awaits each of its answers. They come in order, so a call needs no number. */
    private final @Nullable ArrayDeque<Consumer<? super R>>[] callers;

    /** Whether a {@code then} is running, so that an exception is its own and not a decoder's. */
    private boolean inThen;

    @SuppressWarnings({"unchecked", "rawtypes"}) // An array of a generic type.
    Service(Mailbox<Q> asking, Mailbox<R> answering, Handler<Q, R> handler, int members) {
        this.asking = asking;
        questions = asking.state;
        answers = answering.state;
        callers = new ArrayDeque[members];
        questions.answerThrough(answers);
        asking.onReceive(
                (from, question) -> {
                    R answer = handler.answer(from, question);
                    answering.send(from, Objects.requireNonNull(answer, "the handler returned null"));
                },
                handler.getClass());
        questions.reader.onFailure((from, cause, _) -> refuse(from, cause));
        answering.onReceive(
                (from, answer) -> {
                    Consumer<? super R> then = callersOf(from).remove();
                    inThen = true;
                    then.accept(answer);
                    inThen = false;
                },
                handler.getClass());
        answers.reader.onFailure(this::noAnswer);
    }

    /**
     * Asks member {@code pe}, which may be this one, and waits for its answer. It answers others meanwhile.
     *
     * @throws ShmemException if the handler threw
     * @throws WaitInterruptedException if the thread is interrupted while it waits; the answer is then dropped
     */
    public R call(int pe, Q question) {
        questions.requireOutsideReceivers("a blocking call");
        Answer<R> awaited = new Answer<>();
        try {
            call(pe, question, awaited);
            questions.receivers().runUntil(awaited::isThere, pe);
        } finally {
            awaited.abandoned = true;
        }
        if (awaited.failure != null) {
            throw new ShmemException(String.valueOf(awaited.failure.getMessage()), awaited.failure.getCause());
        }
        return Objects.requireNonNull(awaited.value);
    }

    /**
     * Asks member {@code pe}, buffered as a {@link Mailbox#send(int, Object) send} is, and has {@code then} take the answer.
     * If the handler throws, {@code then} does not run, and the next {@link #drain()} fails on every member.
     */
    public void call(int pe, Q question, Consumer<? super R> then) {
        Objects.requireNonNull(then, "then");
        boolean full = asking.append(pe, question);
        callersOf(pe).add(then);
        if (full) {
            questions.sender.keepPace(pe);
        }
    }

    /** Answers the questions and takes the answers that have arrived, and returns how many handlers and {@code then}s ran. */
    public int poll() {
        return questions.receivers().poll();
    }

    /** Collective. Returns when every call, those that handlers and {@code then}s made too, has had its answer. */
    public void drain() {
        Drains.drain(questions.receivers());
    }

    /** Collective. Drains, and ends the service. */
    public void destroy() {
        Drains.destroy(questions.receivers());
    }

    /** Names the service as messages do. */
    @Override
    public String toString() {
        return questions.toString();
    }

    private ArrayDeque<Consumer<? super R>> callersOf(int pe) {
        ArrayDeque<Consumer<? super R>> queue = callers[pe];
        if (queue == null) {
            queue = new ArrayDeque<>();
            callers[pe] = queue;
        }
        return queue;
    }

    private boolean refuse(int from, Throwable cause) {
        if (cause instanceof OutOfMemoryError) {
            questions.failJob(cause);
        }
        questions.checkHealth();
        StackTraceElement[] trace = cause.getStackTrace();
        answers.sender.sendNotice(
                from, "on PE " + questions.myPe() + ", " + cause + (trace.length > 0 ? " at " + trace[0] : ""));
        return true;
    }

    private boolean noAnswer(int from, Throwable cause, boolean isNotice) {
        if (inThen) {
            inThen = false;
            return false;
        }
        if (cause instanceof OutOfMemoryError) {
            questions.failJob(cause);
        }
        questions.checkHealth();
        ShmemException failure = new ShmemException(
                "PE " + questions.myPe() + ": a call of " + this + " failed"
                        + (isNotice ? " " + cause.getMessage() : ", as its answer cannot be read: " + cause),
                isNotice ? null : cause);
        if (callersOf(from).remove() instanceof Answer<?> awaited && !awaited.abandoned) {
            awaited.failure = failure;
        } else {
            questions.failNextDrain(failure);
        }
        return true;
    }

    /** What a blocking call waits for. */
    private static final class Answer<R> implements Consumer<R> {
        @Nullable
        R value;

        @Nullable
        ShmemException failure;

        boolean abandoned;

        @Override
        public void accept(R answer) {
            value = answer;
        }

        boolean isThere() {
            return value != null || failure != null;
        }
    }
}
