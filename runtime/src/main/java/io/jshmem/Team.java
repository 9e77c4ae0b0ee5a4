package io.jshmem;

import io.jshmem.runtime.collective.Collects;
import io.jshmem.runtime.collective.Exchanges;
import io.jshmem.runtime.collective.Operand;
import io.jshmem.runtime.collective.Reduction;
import io.jshmem.runtime.collective.Reductions;
import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.startup.RunningPe;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.Teams.Triplet;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Some PEs, numbered from 0, and the collectives among them. Every member passes a collective the same arrays, sliced from
 * the same index. A {@code dest} is untouched until its owner has entered the call, so buffers can be reused at once. A
 * team takes one collective at a time; collectives ignore an interrupt and keep its status.
 */
public final class Team {
    private final RunningPe self;
    private final TeamState state;
    private final BufferRules rules;
    private final Exchanges exchanges;
    private final Collects collects;
    private final Reductions reductions;
    private final LocalCollectives local;
    private final Set<Context> contexts = ConcurrentHashMap.newKeySet();

    Team(RunningPe self, TeamState state) {
        this.self = self;
        this.state = state;
        rules = new BufferRules(self.memory(), state.members().size());
        exchanges = new Exchanges(state, self.streams().internal());
        collects = new Collects(state, exchanges);
        reductions = new Reductions(state, exchanges);
        local = new LocalCollectives(this, state, rules, exchanges, collects, reductions);
    }

    /** This PE's number in the team. */
    public int myPe() {
        state.requireAlive();
        return state.members().myRank();
    }

    /** The number of members. */
    public int nPes() {
        state.requireAlive();
        return state.members().size();
    }

    /** The number in {@code other} of our member {@code pe}, or -1 if it is no member there. */
    public int translate(int pe, Team other) {
        state.requireAlive();
        other.state.requireAlive();
        return other.state.members().rankOf(worldPe(pe));
    }

    /**
     * Collective. Makes a team of our members {@code start + stride * i}, and gives it to those alone. A negative stride
     * reverses their order; a stride of 0 needs a size of 1.
     */
    public Optional<Team> splitStrided(int start, int stride, int size) {
        Supplier<String> call = () -> "splitStrided(" + start + ", " + stride + ", " + size + ")";
        long last = start + stride * (size - 1L);
        boolean fits = size > 0 && (stride != 0 || size == 1) && isMember(start) && isMember(last);
        try (var _ = state.enter(call, () -> require(fits, call, "does not name distinct members"))) {
            Triplet triplet = new Triplet(start, stride, size);
            List<Triplet> mine = triplet.indexOf(myPe()) >= 0 ? List.of(triplet) : List.of();
            return split(Signature.of("splitStrided", start, stride, size), mine).stream()
                    .findFirst();
        }
    }

    /** Collective. Lays the members out in rows of {@code xRange}; the last row may be short. */
    public Grid split2d(int xRange) {
        Supplier<String> call = () -> "split2d(" + xRange + ")";
        try (var _ = state.enter(call, () -> require(xRange > 0, call, "makes no rows"))) {
            int width = Math.min(xRange, nPes());
            int x = myPe() % width;
            int rowStart = myPe() - x;
            Triplet row = new Triplet(rowStart, 1, Math.min(width, nPes() - rowStart));
            Triplet column = new Triplet(x, width, Math.ceilDiv(nPes() - x, width));
            List<Team> teams = split(Signature.of("split2d", xRange, 0, 0), List.of(row, column));
            return new Grid(teams.get(0), teams.get(1));
        }
    }

    /**
     * Collective. Makes a team of the members that pass the same {@code colour}, ordered by {@code key} and then by their
     * number here. A member whose colour is negative gets none.
     */
    public Optional<Team> split(int colour, int key) {
        try (var _ = state.begin(() -> "split(" + colour + ", " + key + ")")) {
            return self.teams().split(state, colour, key).map(child -> new Team(self, child));
        }
    }

    /** Collective. Makes a mailbox for the calling thread, for messages of a type that {@link Codec#of(Class)} takes. */
    public <T> Mailbox<T> newMailbox(Class<T> type) {
        return newMailbox(() -> nameOf(type), () -> Codec.of(type));
    }

    /** Collective. Makes a mailbox for the calling thread. */
    public <T> Mailbox<T> newMailbox(Codec<T> codec) {
        return newMailbox(() -> nameOf(codec), () -> codec);
    }

    /** Collective. Makes a service for the calling thread, with types that {@link Codec#of(Class)} takes. */
    public <Q, R> Service<Q, R> newService(Class<Q> questions, Class<R> answers, Service.Handler<Q, R> handler) {
        return newService(
                () -> nameOf(questions) + ", " + nameOf(answers),
                () -> Codec.of(questions),
                () -> Codec.of(answers),
                handler);
    }

    /** Collective. Makes a service for the calling thread. */
    public <Q, R> Service<Q, R> newService(Codec<Q> questions, Codec<R> answers, Service.Handler<Q, R> handler) {
        return newService(() -> nameOf(questions) + ", " + nameOf(answers), () -> questions, () -> answers, handler);
    }

    /**
     * Collective. Has each member do its own {@code work}, once and on the calling thread, and returns this member's result.
     * If one throws, all do: that member gets its own exception, a checked one as the cause of a {@link ShmemException}, and
     * the others a {@link CollectiveMismatchException} that quotes it.
     *
     * @param name the same on every member
     * @param work may call no collective of this team
     */
    public <T extends @Nullable Object> T together(String name, Callable<T> work) {
        Runnable check = () -> {
            Objects.requireNonNull(name, "name");
            Objects.requireNonNull(work, "work");
        };
        try (var _ = state.enter(() -> "together(" + name + ")", check)) {
            state.voting().agree(Signature.of("together", Signature.of(name), 0, 0));
            T result;
            try {
                result = work.call();
            } catch (Throwable e) {
                if (e instanceof InterruptedException) {
                    Thread.currentThread().interrupt();
                }
                concludeTogether(e);
                throw new AssertionError("the vote throws this member's failure", e);
            }
            concludeTogether(null);
            return result;
        }
    }

    /** The collectives on values of a type that {@link Codec#of(Class)} takes. This call is local and cheap. */
    public <T> Values<T> values(Class<T> type) {
        return values(Codec.of(type));
    }

    /** The collectives on values that {@code codec} encodes. This call is local and cheap. */
    public <T> Values<T> values(Codec<T> codec) {
        state.requireAlive();
        return new Values<>(this, state, exchanges, codec.format());
    }

    /** A context that numbers PEs as this team does. */
    public Context newContext() {
        state.requireAlive();
        Context context = new Context(this, self.streams().open());
        contexts.add(context);
        return context;
    }

    /** Collective. Waits for all members and publishes local stores. It does not complete puts: call quiet first. */
    public void sync() {
        state.barrier(() -> "sync()", () -> {});
    }

    /**
     * Collective. Ends the team, its contexts and its mailboxes. Teams split from it live on.
     *
     * @throws IllegalStateException once the team has ended, if a mailbox had messages that nobody took
     */
    public void destroy() {
        Runnable check = () -> {
            if (state.equals(self.teams().world()) || state.equals(self.teams().shared())) {
                throw new IllegalStateException(
                        "PE " + self.job().myPe() + ": team " + state.name() + " cannot be destroyed");
            }
        };
        try (var _ = state.enter(() -> "destroy()", check)) {
            contexts.forEach(context -> context.stream.quietIfOpen());
            Optional<IllegalStateException> lostMail =
                    self.teams().destroy(state, () -> self.post().endAllOf(state));
            contexts.forEach(Context::close);
            if (lostMail.isPresent()) {
                throw lostMail.get();
            }
        }
    }

    /** Collective. Copies the root's {@code src} to every member's {@code dest}, the root's too. */
    public <S extends SymmetricArray<S>> void broadcast(S dest, S src, int root) {
        Runnable check = () -> {
            rules.requireAlike("broadcast", dest, src);
            requireMember(root);
        };
        try (var _ = state.enter(() -> "broadcast(" + dest + ", " + src + ", " + root + ")", check)) {
            exchanges.broadcast(operand(dest), operand(src), root);
        }
    }

    /** Collective. Copies the root's Java array to every other member's, which has the same length. */
    public void broadcast(double[] inPlace, int root) {
        local.broadcast(Element.DOUBLE, inPlace, root);
    }

    /** Collective. As for doubles. */
    public void broadcast(float[] inPlace, int root) {
        local.broadcast(Element.FLOAT, inPlace, root);
    }

    /** Collective. As for doubles. */
    public void broadcast(long[] inPlace, int root) {
        local.broadcast(Element.LONG, inPlace, root);
    }

    /** Collective. As for doubles. */
    public void broadcast(int[] inPlace, int root) {
        local.broadcast(Element.INT, inPlace, root);
    }

    /** Collective. As for doubles. The root's segment may be read-only. */
    public void broadcast(MemorySegment inPlace, int root) {
        local.broadcast(Element.BYTE, inPlace, root);
    }

    /** Collective. Returns the root's {@code v}. */
    public long broadcast(long v, int root) {
        return broadcastBits(Element.LONG, v, root);
    }

    /** Collective. Returns the root's {@code v}. */
    public double broadcast(double v, int root) {
        return Double.longBitsToDouble(broadcastBits(Element.DOUBLE, Double.doubleToRawLongBits(v), root));
    }

    /**
     * Collective. Joins the members' {@code src}, of any lengths, in {@code dest}, and returns the total length. It works
     * in place, if every member's {@code src} is its own part of {@code dest}.
     */
    public <S extends SymmetricArray<S>> long collect(S dest, S src) {
        try (var _ = state.enter(call("collect", dest, src), () -> rules.requireUsable("collect", dest, src))) {
            Span all = dest.span();
            Span part = src.span();
            long within = all.contains(part)
                    ? part.offset() - all.offset()
                    : all.overlaps(part) ? Collects.ASTRIDE : Collects.APART;
            return collects.collect(Operand.of(all), Operand.of(part), within);
        }
    }

    /** Collective. Joins the members' Java arrays, of any lengths, in {@code dest}, and returns the total length. */
    public int collect(double[] dest, double[] src) {
        return (int) local.collect(Element.DOUBLE, dest, src);
    }

    /** Collective. As for doubles. */
    public int collect(float[] dest, float[] src) {
        return (int) local.collect(Element.FLOAT, dest, src);
    }

    /** Collective. As for doubles. */
    public int collect(long[] dest, long[] src) {
        return (int) local.collect(Element.LONG, dest, src);
    }

    /** Collective. As for doubles. */
    public int collect(int[] dest, int[] src) {
        return (int) local.collect(Element.INT, dest, src);
    }

    /** Collective. As for doubles, in bytes. It works in place, where {@code src} is this member's own slice of {@code dest}. */
    public long collect(MemorySegment dest, MemorySegment src) {
        return local.collect(Element.BYTE, dest, src);
    }

    /**
     * Collective. Cuts {@code src} into one block a member; block j of member i becomes block i of member j. It works in
     * place.
     */
    public <S extends SymmetricArray<S>> void allToAll(S dest, S src) {
        Runnable check = () -> {
            rules.requireAlike("allToAll", dest, src);
            rules.requireEvenBlocks(src.length);
        };
        try (var _ = state.enter(call("allToAll", dest, src), check)) {
            exchanges.allToAll(operand(dest), operand(src), dest.span().startsWith(src.span()));
        }
    }

    /** Collective. An all-to-all of Java arrays, which all have one length. It works in place. */
    public void allToAll(double[] dest, double[] src) {
        local.allToAll(Element.DOUBLE, dest, src);
    }

    /** Collective. As for doubles. */
    public void allToAll(float[] dest, float[] src) {
        local.allToAll(Element.FLOAT, dest, src);
    }

    /** Collective. As for doubles. */
    public void allToAll(long[] dest, long[] src) {
        local.allToAll(Element.LONG, dest, src);
    }

    /** Collective. As for doubles. */
    public void allToAll(int[] dest, int[] src) {
        local.allToAll(Element.INT, dest, src);
    }

    /** Collective. As for doubles, in bytes. */
    public void allToAll(MemorySegment dest, MemorySegment src) {
        local.allToAll(Element.BYTE, dest, src);
    }

    /** Collective. An all-to-all of {@code countPerPe} elements a block, in arrays whose elements lie a stride apart. */
    public <S extends SymmetricArray<S>> void allToAll(
            S dest, S src, long destStride, long sourceStride, long countPerPe) {
        Supplier<String> call = () ->
                "allToAll(" + dest + ", " + src + ", " + destStride + ", " + sourceStride + ", " + countPerPe + ")";
        try (var _ = state.enter(call, () -> rules.requireStrides(dest, src, destStride, sourceStride, countPerPe))) {
            long count = countPerPe * nPes();
            exchanges.allToAll(
                    Operand.strided(dest.span(), destStride, count),
                    Operand.strided(src.span(), sourceStride, count),
                    false);
        }
    }

    /**
     * Collective. Sends {@code counts[j]} elements to member j, and returns the counts received. Both arrays are packed in
     * the members' order.
     */
    public <S extends SymmetricArray<S>> long[] allToAllV(S dest, S src, long[] counts) {
        Runnable check = () -> {
            rules.requireApart("allToAllV", dest, src);
            rules.requireCounts(src.length, counts);
        };
        try (var _ = state.enter(call("allToAllV", dest, src), check)) {
            return exchanges.allToAllV(operand(dest), operand(src), counts);
        }
    }

    /** Collective. Sends {@code counts[j]} elements of a Java array to member j, and returns the counts received. */
    public int[] allToAllV(double[] dest, double[] src, int[] counts) {
        return local.allToAllV(Element.DOUBLE, dest, src, counts);
    }

    /** Collective. As for doubles. */
    public int[] allToAllV(float[] dest, float[] src, int[] counts) {
        return local.allToAllV(Element.FLOAT, dest, src, counts);
    }

    /** Collective. As for doubles. */
    public int[] allToAllV(long[] dest, long[] src, int[] counts) {
        return local.allToAllV(Element.LONG, dest, src, counts);
    }

    /** Collective. As for doubles. */
    public int[] allToAllV(int[] dest, int[] src, int[] counts) {
        return local.allToAllV(Element.INT, dest, src, counts);
    }

    /** Collective. As for doubles, in bytes. */
    public long[] allToAllV(MemorySegment dest, MemorySegment src, long[] counts) {
        return local.allToAllV(Element.BYTE, dest, src, () -> counts);
    }

    /** Collective. Combines the members' {@code src} element by element. All get the same bits. It works in place. */
    public <S extends SymmetricArray<S>> void allReduce(Op op, S dest, S src) {
        try (var _ = state.begin(call("allReduce", op, dest, src))) {
            reductions.allReduce(reduction("allReduce", op, dest, src), operand(dest), operand(src));
        }
    }

    /** Collective. Combines the members' Java arrays element by element, into each. All get the same bits. */
    public void allReduce(Op op, long[] inPlace) {
        local.allReduce(op, Element.LONG, inPlace);
    }

    /** Collective. Combines the members' Java arrays element by element, into each. All get the same bits. */
    public void allReduce(Op op, int[] inPlace) {
        local.allReduce(op, Element.INT, inPlace);
    }

    /** Collective. Combines the members' Java arrays element by element, into each. All get the same bits. */
    public void allReduce(Op op, float[] inPlace) {
        local.allReduce(op, Element.FLOAT, inPlace);
    }

    /** Collective. Combines the members' Java arrays element by element, into each. All get the same bits. */
    public void allReduce(Op op, double[] inPlace) {
        local.allReduce(op, Element.DOUBLE, inPlace);
    }

    /** Collective. Combines the members' values. */
    public long allReduce(Op op, long v) {
        return reduceBits(op, Element.LONG, v);
    }

    /** Collective. Combines the members' values. All get the same bits. */
    public double allReduce(Op op, double v) {
        return Double.longBitsToDouble(reduceBits(op, Element.DOUBLE, Double.doubleToRawLongBits(v)));
    }

    /** Collective. Combines, element by element, the {@code src} of this member and those before it. */
    public <S extends SymmetricArray<S>> void inclusiveScan(Op op, S dest, S src) {
        try (var _ = state.begin(call("inclusiveScan", op, dest, src))) {
            reductions.scan(reduction("inclusiveScan", op, dest, src), operand(dest), operand(src), true);
        }
    }

    /** Collective. Combines the values of this member and those before it. */
    public long inclusiveScan(Op op, long v) {
        return scanBits(op, Element.LONG, v, true);
    }

    /** Collective. Combines the values of this member and those before it. */
    public double inclusiveScan(Op op, double v) {
        return Double.longBitsToDouble(scanBits(op, Element.DOUBLE, Double.doubleToRawLongBits(v), true));
    }

    /** Collective. Combines the {@code src} of the members before this one. Member 0 gets the operator's identity. */
    public <S extends SymmetricArray<S>> void exclusiveScan(Op op, S dest, S src) {
        try (var _ = state.begin(call("exclusiveScan", op, dest, src))) {
            reductions.scan(reduction("exclusiveScan", op, dest, src), operand(dest), operand(src), false);
        }
    }

    /** Collective. Combines the values of the members before this one. Member 0 gets the operator's identity. */
    public long exclusiveScan(Op op, long v) {
        return scanBits(op, Element.LONG, v, false);
    }

    /** Collective. Combines the values of the members before this one. Member 0 gets the operator's identity. */
    public double exclusiveScan(Op op, double v) {
        return Double.longBitsToDouble(scanBits(op, Element.DOUBLE, Double.doubleToRawLongBits(v), false));
    }

    /** Names the team as messages do. */
    @Override
    public String toString() {
        return "team " + state.name();
    }

    int worldPe(int pe) {
        requireMember(pe);
        return state.members().pe(pe);
    }

    void requireMember(int pe) {
        if (!isMember(pe)) {
            throw new IndexOutOfBoundsException("PE " + self.job().myPe() + ": " + this + " has no PE " + pe
                    + "; it has " + state.members().size() + " members");
        }
    }

    void forget(Context context) {
        contexts.remove(context);
    }

    private <T> Mailbox<T> newMailbox(Supplier<String> name, Supplier<Codec<T>> codec) {
        try (var _ = state.begin(() -> "newMailbox(" + name.get() + ")")) {
            return mailbox(checked(codec), 0);
        }
    }

    private <Q, R> Service<Q, R> newService(
            Supplier<String> names,
            Supplier<Codec<Q>> questions,
            Supplier<Codec<R>> answers,
            Service.Handler<Q, R> handler) {
        try (var _ = state.enter(
                () -> "newService(" + names.get() + ")", () -> Objects.requireNonNull(handler, "handler"))) {
            Codec<Q> asked = checked(questions);
            Codec<R> answered = checked(answers);
            Mailbox<Q> first = mailbox(asked, answered.format().fingerprint());
            try {
                return new Service<>(first, mailbox(answered, 1), handler, nPes());
            } catch (RuntimeException | Error e) {
                self.post().end(first.state);
                throw e;
            }
        }
    }

    private <T> Codec<T> checked(Supplier<Codec<T>> codec) {
        return state.voting().checked(() -> Objects.requireNonNull(codec.get(), "codec"));
    }

    private <T> Mailbox<T> mailbox(Codec<T> codec, long use) {
        return Mailbox.of(self.post().create(state, codec.format(), use), codec);
    }

    private static String nameOf(@Nullable Class<?> type) {
        return type == null ? "null" : type.getSimpleName();
    }

    private static String nameOf(@Nullable Codec<?> codec) {
        return codec == null ? "null" : codec.format().name();
    }

    private static Operand operand(SymmetricArray<?> array) {
        return Operand.of(array.span());
    }

    private void concludeTogether(@Nullable Throwable failure) {
        self.health().check();
        self.waits().flush();
        state.voting().succeedOrFailTogether(failure);
    }

    private boolean isMember(long pe) {
        return pe >= 0 && pe < state.members().size();
    }

    private void require(boolean holds, Supplier<String> call, String problem) {
        if (!holds) {
            throw new IllegalArgumentException("PE " + self.job().myPe() + ": " + call.get() + " " + problem + " of "
                    + this + ", which has " + state.members().size());
        }
    }

    private List<Team> split(long signature, List<Triplet> mine) {
        return self.teams().split(state, signature, mine).stream()
                .map(child -> new Team(self, child))
                .toList();
    }

    private long broadcastBits(Element type, long bits, int root) {
        try (var _ = state.enter(() -> "broadcast(" + nameOf(type) + ", " + root + ")", () -> requireMember(root))) {
            return state.voting().agreeOn(Signature.of("broadcast", type.signature(), root, 0), bits, root);
        }
    }

    private long reduceBits(Op op, Element type, long bits) {
        try (var _ = state.begin(() -> "allReduce(" + op + ", " + nameOf(type) + ")")) {
            return reductions.allReduce(reduction(op, type, 1), bits);
        }
    }

    private long scanBits(Op op, Element type, long bits, boolean inclusive) {
        try (var _ =
                state.begin(() -> (inclusive ? "inclusiveScan(" : "exclusiveScan(") + op + ", " + nameOf(type) + ")")) {
            return reductions.scan(reduction(op, type, 1), bits, inclusive);
        }
    }

    /** With no lambda, whose making is a tenth of a small reduction. */
    Reduction reduction(Op op, Element type, long length) {
        try {
            return op.on(type, length, self.job().myPe());
        } catch (RuntimeException e) {
            throw state.voting().reject(e);
        }
    }

    private Reduction reduction(String method, Op op, SymmetricArray<?> dest, SymmetricArray<?> src) {
        try {
            rules.requireAlike(method, dest, src);
            return op.on(src.type, src.length, self.job().myPe());
        } catch (RuntimeException e) {
            throw state.voting().reject(e);
        }
    }

    private static String nameOf(Element type) {
        return type == Element.LONG ? "a long" : "a double";
    }

    private static Supplier<String> call(String method, Object dest, Object src) {
        return () -> method + "(" + dest + ", " + src + ")";
    }

    private static Supplier<String> call(String method, Op op, Object dest, Object src) {
        return () -> method + "(" + op + ", " + dest + ", " + src + ")";
    }
}
