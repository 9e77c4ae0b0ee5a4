package io.jshmem.data;

import io.jshmem.Codec;
import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Team;
import io.jshmem.Values;
import io.jshmem.data.table.Combiner;
import io.jshmem.data.table.Entries;
import io.jshmem.data.table.EntryTable;
import io.jshmem.data.table.Ranking;
import io.jshmem.data.table.TableView;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A map whose keys are spread over a team, and whose values for one key are merged. Keys are equal when their bytes
 * are, so {@code hashCode} plays no part; all NaNs are one key, unless the codec is your own.
 * Like a mailbox, it belongs to the thread that made it.
 *
 * <p>A member merges repeated keys before it sends them, so memory and traffic grow with the distinct keys. If the merge
 * throws, values of that key are left out, and the map's next collective fails on every member.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 */
public final class DistributedMap<K, V> {
    /** Puts are merged once this many bytes wait. Their buffer is twice as large, so most entries fit at once. */
    private static final int PENDING_BYTES = 8192;

    private static final int MESSAGE_BYTES = 16_000;
    private static final int MERGES_BETWEEN_POLLS = 32;

    /** What a member gathers for the others before it sends. The more, the fewer repeats travel. */
    private static final long OUTGOING_BYTES =
            Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 16);

    private static final Codec<byte[]> ENTRIES = Codec.of("DistributedMap", bytes -> bytes, bytes -> bytes);

    private final Team team;
    private final int me;
    private final int members;
    private final Codec<K> keys;
    private final Codec<V> values;
    private final Combiner<V> combiner;
    private final Mailbox<byte[]> mailbox;
    private final Thread thread = Thread.currentThread();
    private final byte[] pending = new byte[2 * PENDING_BYTES];
    private int pendingEnd;
    private long bytesSinceCheck;
    private long version;
    private boolean destroyed;

    /** Whether this member has put since the last collective. */
    private boolean undrained;

    private DistributedMap(Team team, Codec<K> keys, Codec<V> values, BinaryOperator<V> merge) {
        this.team = team;
        this.keys = keys.forKeys();
        this.values = values;
        me = team.myPe();
        members = team.nPes();
        combiner = new Combiner<>(values, merge, members, me);
        mailbox = team.newMailbox(ENTRIES).named("DistributedMap");
        mailbox.onReceive((_, entries) -> {
            version++;
            combiner.mergeAll(entries, entries.length);
        });
    }

    /**
     * Collective. The merge is applied in any order and grouping. It may change and return its first argument, with
     * the lists, sets and maps in it, and may not call jshmem.
     *
     * @throws IllegalArgumentException if {@link Codec#of(Class)} refuses a type, or the keys' has a set or a map in it
     */
    public static <K, V> DistributedMap<K, V> create(
            Team team, Class<K> keys, Class<V> values, BinaryOperator<V> merge) {
        return agreeOn(team, () -> Codec.of(keys), () -> Codec.of(values), merge);
    }

    /** Collective. As the other form. The keys' codec must give equal keys equal bytes. */
    public static <K, V> DistributedMap<K, V> create(
            Team team, Codec<K> keys, Codec<V> values, BinaryOperator<V> merge) {
        return agreeOn(team, () -> keys, () -> values, merge);
    }

    private static <K, V> DistributedMap<K, V> agreeOn(
            Team team, Supplier<Codec<K>> keys, Supplier<Codec<V>> values, BinaryOperator<V> merge) {
        Agreement call = new Agreement(team, "DistributedMap.create");
        call.run(() -> {
            Objects.requireNonNull(merge, "merge");
            Objects.requireNonNull(values.get(), "values");
            if (Objects.requireNonNull(keys.get(), "keys").hasSetOrMap()) {
                throw new IllegalArgumentException(
                        call.prefix() + "the keys of " + keys.get()
                                + " have a Set or a Map in them, so equal keys could differ in their bytes. Use a sorted List.");
            }
        });
        // Making a mailbox is how members compare a codec with no value at hand.
        team.newMailbox(keys.get()).destroy();
        team.newMailbox(values.get()).destroy();
        return new DistributedMap<>(team, keys.get(), values.get(), merge);
    }

    /**
     * Encodes the entry, and buffers it to be merged with the key's value. It may wait for an owner that computes.
     * Earlier iterators of {@link #local()} fail from now on.
     */
    public void put(K key, V value) {
        requireUsable("put");
        int end = Entries.put(pending, pendingEnd, keys, key, values, value);
        if (end < 0) {
            putLarge(key, value);
            return;
        }
        version++;
        undrained = true;
        pendingEnd = end;
        if (end >= PENDING_BYTES) {
            pendingEnd = 0;
            merge(pending, end);
        }
    }

    /** Collective. Returns when every member's puts have been merged at their owners. */
    public void drain() {
        drain("drain", "").run(combiner::throwFailure);
    }

    /** Collective; drains first. The number of keys on all members. */
    public long size() {
        drain("size", "").run(combiner::throwFailure);
        return team.allReduce(Op.SUM, (long) combiner.table(me).size());
    }

    /**
     * Collective; drains first. The entries of the keys that this member asks for, without those that are absent. The
     * result is read-only, and does not change with the map.
     */
    public Map<K, V> getAll(Collection<? extends K> keys) {
        Agreement call = drain("getAll", "");
        Values<byte[]> exchange = team.values(ENTRIES);
        List<byte[]> questions = exchange.allToAll(call.get(() -> {
            combiner.throwFailure();
            return byOwner(keys);
        }));
        List<byte[]> answers = exchange.allToAll(call.get(() -> questions.stream()
                .map(asked -> combiner.table(me).select(asked).toBytes())
                .toList()));
        EntryTable found = new EntryTable();
        answers.forEach(found::addAllAbsent);
        return TableView.of(found, this.keys, values, () -> 0, () -> {});
    }

    /** Collective; drains first. The first {@code n} entries of the whole map, on every member. Ties go by the keys' bytes. */
    public List<Map.Entry<K, V>> top(int n, Comparator<? super Map.Entry<K, V>> order) {
        Agreement call = drain("top", "(" + n + ")");
        Ranking<K, V> ranking = new Ranking<>(keys, values, n, order);
        byte[] mine = call.get(() -> {
            combiner.throwFailure();
            Objects.requireNonNull(order, "order");
            if (n < 0) {
                throw new IllegalArgumentException(call.prefix() + "n must be 0 or more");
            }
            return ranking.firstOf(combiner.table(me));
        });
        byte[] first = team.values(ENTRIES).allReduce(mine, ranking::firstOf);
        return call.get(() -> ranking.decode(first));
    }

    /** Collective; drains first. Ends the map and its views. */
    public void destroy() {
        drain("destroy", "").run(combiner::throwFailure);
        mailbox.destroy();
        destroyed = true;
        combiner.take(me).clear();
    }

    /**
     * A read-only view of this member's entries. It changes only inside this map's own calls, and decodes an entry each
     * time that it is read. Between a put of this member's and the map's next collective it would be incomplete, so
     * reading it then is an {@link IllegalStateException}.
     */
    public Map<K, V> local() {
        requireUsable("local");
        return TableView.of(combiner.table(me), keys, values, this::version, this::requireComplete);
    }

    /** The member that holds a key. It is the same in every map of this team and key type, so they can be joined locally. */
    public int owner(K key) {
        requireUsable("owner");
        return ownerOf(Entries.ofKey(keys, key));
    }

    private long version() {
        if (destroyed) {
            requireUsable("local");
        }
        return version;
    }

    private void requireComplete() {
        if (destroyed || undrained) {
            requireUsable("local");
            throw new IllegalStateException(Agreement.who(team)
                    + "DistributedMap.local: this PE has put since the map's last collective, so its entries are"
                    + " incomplete. Call drain() first.");
        }
    }

    private int ownerOf(byte[] entry) {
        return Entries.owner(Entries.hash(entry, 0), members);
    }

    private List<byte[]> byOwner(Collection<? extends K> wanted) {
        List<EntryTable> tables =
                Stream.generate(EntryTable::new).limit(members).toList();
        for (K key : wanted) {
            byte[] entry = Entries.ofKey(keys, key);
            tables.get(ownerOf(entry)).addIfAbsent(entry, 0);
        }
        return tables.stream().map(EntryTable::toBytes).toList();
    }

    private void putLarge(K key, V value) {
        byte[] entry = Entries.of(keys.encode(key), values.encode(value));
        version++;
        undrained = true;
        merge(entry, entry.length);
    }

    private void merge(byte[] entries, int end) {
        combiner.mergeAll(entries, end);
        bytesSinceCheck += end;
        if (bytesSinceCheck >= (long) MERGES_BETWEEN_POLLS * PENDING_BYTES) {
            bytesSinceCheck = 0;
            keepMoving();
        }
    }

    /** Sends what has gathered if it is much. Otherwise takes in what others send, so that they need not wait. */
    private void keepMoving() {
        long outgoing = 0;
        for (int pe = 0; pe < members; pe++) {
            outgoing += pe == me ? 0 : combiner.footprint(pe);
        }
        if (outgoing >= OUTGOING_BYTES) {
            sendAll();
            return;
        }
        try {
            mailbox.poll();
        } catch (IllegalStateException _) {
            // A mailbox's receiver may put, and may not poll. A destroyed team, the other cause, is thrown here.
            var _ = team.nPes();
        }
    }

    private void sendAll() {
        // Each member starts with its successor, so that they do not all send to one owner at once.
        for (int step = 1; step < members; step++) {
            int owner = (me + step) % members;
            combiner.take(owner).forEachRun(MESSAGE_BYTES, entries -> mailbox.send(owner, entries));
        }
    }

    private Agreement drain(String method, String arguments) {
        requireUsable(method);
        // This refuses a call in a receiver before anything changes.
        mailbox.poll();
        if (pendingEnd > 0) {
            version++;
            combiner.mergeAll(pending, pendingEnd);
            pendingEnd = 0;
        }
        sendAll();
        mailbox.drain();
        combiner.settle(me);
        undrained = false;
        return new Agreement(team, "DistributedMap." + method + arguments);
    }

    private void requireUsable(String method) {
        if (!thread.equals(Thread.currentThread()) || destroyed || combiner.isBusy()) {
            throw refusal(method);
        }
    }

    private RuntimeException refusal(String method) {
        String prefix = "PE " + me + " of " + team + ": DistributedMap." + method + ": ";
        if (!thread.equals(Thread.currentThread())) {
            return new WrongThreadException(
                    prefix + "the map belongs to " + thread + ". Call it there, and not from a parallel stream.");
        }
        return new IllegalStateException(
                prefix + (destroyed ? "the map was destroyed" : "a merge or a codec may not call the map"));
    }
}
