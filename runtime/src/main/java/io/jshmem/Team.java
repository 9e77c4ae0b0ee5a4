package io.jshmem;

import io.jshmem.runtime.collective.Collects;
import io.jshmem.runtime.collective.Exchanges;
import io.jshmem.runtime.collective.JavaArrayReductions;
import io.jshmem.runtime.collective.Reduction;
import io.jshmem.runtime.collective.Reductions;
import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.startup.RunningPe;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.Teams.Triplet;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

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
    private final JavaArrayReductions javaArrays;
    private final Set<Context> contexts = ConcurrentHashMap.newKeySet();

    Team(RunningPe self, TeamState state) {
        this.self = self;
        this.state = state;
        rules = new BufferRules(self.memory(), state.members().size());
        exchanges = new Exchanges(state, self.streams().internal());
        collects = new Collects(state, self.streams().internal());
        reductions = new Reductions(state, self.streams().internal());
        javaArrays = new JavaArrayReductions(state);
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
        return newMailbox(() -> type == null ? "null" : type.getSimpleName(), () -> Codec.of(type));
    }

    /** Collective. Makes a mailbox for the calling thread. */
    public <T> Mailbox<T> newMailbox(Codec<T> codec) {
        return newMailbox(() -> codec == null ? "null" : codec.format().name(), () -> codec);
    }

    /** The collectives on values of a type that {@link Codec#of(Class)} takes. This call is local and cheap. */
    public <T> Values<T> values(Class<T> type) {
        return values(Codec.of(type));
    }

    /** The collectives on values that {@code codec} encodes. This call is local and cheap. */
    public <T> Values<T> values(Codec<T> codec) {
        state.requireAlive();
        return new Values<>(this, state, codec.format());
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
            exchanges.broadcast(dest.span(), src.span(), root);
        }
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
            return collects.collect(dest.span(), src.span());
        }
    }

    /**
     * Collective. Cuts {@code src} into one block a member; block j of member i becomes block i of member j. It works in
     * place.
     */
    public <S extends SymmetricArray<S>> void allToAll(S dest, S src) {
        try (var _ = state.enter(call("allToAll", dest, src), () -> rules.requireEvenBlocks(dest, src))) {
            exchanges.allToAll(dest.span(), src.span());
        }
    }

    /** Collective. An all-to-all of {@code countPerPe} elements a block, in arrays whose elements lie a stride apart. */
    public <S extends SymmetricArray<S>> void allToAll(
            S dest, S src, long destStride, long sourceStride, long countPerPe) {
        Supplier<String> call = () ->
                "allToAll(" + dest + ", " + src + ", " + destStride + ", " + sourceStride + ", " + countPerPe + ")";
        try (var _ = state.enter(call, () -> rules.requireStrides(dest, src, destStride, sourceStride, countPerPe))) {
            exchanges.allToAll(dest.span(), src.span(), destStride, sourceStride, countPerPe);
        }
    }

    /**
     * Collective. Sends {@code counts[j]} elements to member j, and returns the counts received. Both arrays are packed in
     * the members' order.
     */
    public <S extends SymmetricArray<S>> long[] allToAllV(S dest, S src, long[] counts) {
        try (var _ = state.enter(call("allToAllV", dest, src), () -> rules.requireCounts(dest, src, counts))) {
            return exchanges.allToAllV(dest.span(), src.span(), counts);
        }
    }

    /** Collective. Combines the members' {@code src} element by element. All get the same bits. It works in place. */
    public <S extends SymmetricArray<S>> void allReduce(Op op, S dest, S src) {
        try (var _ = state.begin(call("allReduce", op, dest, src))) {
            reductions.allReduce(reduction("allReduce", op, dest, src), dest.span(), src.span());
        }
    }

    /** Collective. Combines the members' Java arrays element by element, into each. All get the same bits. */
    public void allReduce(Op op, long[] inPlace) {
        reduceJavaArray(op, Element.LONG, () -> MemorySegment.ofArray(inPlace));
    }

    /** Collective. Combines the members' Java arrays element by element, into each. All get the same bits. */
    public void allReduce(Op op, int[] inPlace) {
        reduceJavaArray(op, Element.INT, () -> MemorySegment.ofArray(inPlace));
    }

    /** Collective. Combines the members' Java arrays element by element, into each. All get the same bits. */
    public void allReduce(Op op, float[] inPlace) {
        reduceJavaArray(op, Element.FLOAT, () -> MemorySegment.ofArray(inPlace));
    }

    /** Collective. Combines the members' Java arrays element by element, into each. All get the same bits. */
    public void allReduce(Op op, double[] inPlace) {
        reduceJavaArray(op, Element.DOUBLE, () -> MemorySegment.ofArray(inPlace));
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
            reductions.scan(reduction("inclusiveScan", op, dest, src), dest.span(), src.span(), true);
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
            reductions.scan(reduction("exclusiveScan", op, dest, src), dest.span(), src.span(), false);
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
            return new Mailbox<>(self.post()
                    .create(state, state.voting().checked(() -> codec.get().format())));
        }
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
            return exchanges.broadcast(Signature.of("broadcast", type.signature(), root, 0), bits, root);
        }
    }

    private long reduceBits(Op op, Element type, long bits) {
        try (var _ = state.begin(() -> "allReduce(" + op + ", " + nameOf(type) + ")")) {
            return reductions.allReduce(reduction(op, type), bits);
        }
    }

    private void reduceJavaArray(Op op, Element type, Supplier<MemorySegment> inPlace) {
        long[] length = {-1};
        try (var _ = state.begin(() -> "allReduce(" + op + ", " + type.name().toLowerCase(Locale.ROOT) + "["
                + (length[0] < 0 ? "" : length[0]) + "])")) {
            MemorySegment array = state.voting().checked(inPlace);
            length[0] = array.byteSize() / type.width();
            javaArrays.allReduce(
                    state.voting()
                            .checked(() -> op.on(type, length[0], self.job().myPe())),
                    array);
        }
    }

    private long scanBits(Op op, Element type, long bits, boolean inclusive) {
        try (var _ =
                state.begin(() -> (inclusive ? "inclusiveScan(" : "exclusiveScan(") + op + ", " + nameOf(type) + ")")) {
            return reductions.scan(reduction(op, type), bits, inclusive);
        }
    }

    private Reduction reduction(Op op, Element type) {
        return state.voting().checked(() -> op.on(type, 1, self.job().myPe()));
    }

    private Reduction reduction(String method, Op op, SymmetricArray<?> dest, SymmetricArray<?> src) {
        return state.voting().checked(() -> {
            rules.requireAlike(method, dest, src);
            return op.on(src.type, src.length, self.job().myPe());
        });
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
