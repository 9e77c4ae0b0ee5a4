package io.jshmem.it.matrix;

import static io.jshmem.it.matrix.RandomProgram.BUFFERS;
import static io.jshmem.it.matrix.RandomProgram.CAPACITY;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import io.jshmem.it.matrix.RandomProgram.Kind;
import io.jshmem.it.matrix.RandomProgram.Step;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Runs a {@link RandomProgram} with random delays and no barriers, and compares with its model after every step. */
public final class RandomProgramCases {
    private static final long SEED = Long.getLong("matrix.seed", 1);

    private final RandomProgram program;
    private final SymmetricLongs buffers;
    private final SymmetricLongs counter;

    /** Each step has a mailbox and a flag of its own, so nothing waits for a mailbox to empty. */
    private final SymmetricLongs mailboxes;

    private final SymmetricLongs flags;

    private RandomProgramCases(Shmem shmem, RandomProgram program) {
        this.program = program;
        buffers = shmem.allocateLongs((long) BUFFERS * CAPACITY);
        counter = shmem.allocateLongs(1);
        mailboxes = shmem.allocateLongs((long) program.steps.size() * CAPACITY);
        flags = shmem.allocateLongs(program.steps.size());
    }

    static void randomProgramsAgreeWithTheModel(Shmem shmem) {
        runPrograms(shmem, 2, 120);
    }

    static void runPrograms(Shmem shmem, int programs, int steps) {
        for (int i = 0; i < programs; i++) {
            long seed = 1000 * SEED + 7L * i + shmem.nPes();
            new RandomProgramCases(shmem, new RandomProgram(seed, shmem.nPes(), steps)).run(shmem, seed);
        }
    }

    private void run(Shmem shmem, long seed) {
        int me = shmem.myPe();
        List<Optional<Context>> contexts = program.teams.stream()
                .map(split -> shmem.world().splitStrided(split.start(), split.stride(), split.size()))
                .map(team -> team.map(Team::newContext))
                .toList();
        for (int i = 0; i < BUFFERS; i++) {
            buffer(i).copyFrom(0, program.memory[me][i]);
        }
        SplittableRandom delays = new SplittableRandom(seed + 1000L * me);
        for (Step step : program.steps) {
            if (delays.nextInt(8) == 0) {
                LockSupport.parkNanos(delays.nextInt(400_000));
            }
            contexts.get(step.team()).ifPresent(context -> perform(step, context));
            program.perform(step);
            for (int i = 0; i < BUFFERS; i++) {
                assertArrayEquals(program.memory[me][i], buffer(i).toArray(), () -> "seed " + seed + ", " + step);
            }
        }
        for (Context context : contexts.stream().flatMap(Optional::stream).toList()) {
            Team team = context.team();
            context.close();
            team.destroy();
        }
        shmem.barrierAll();
        assertEquals(program.counters[me], counter.get(0), "the counter, with seed " + seed);
        List.of(buffers, counter, mailboxes, flags).forEach(SymmetricLongs::free);
    }

    private void perform(Step step, Context context) {
        Team team = context.team();
        int size = team.nPes();
        SymmetricLongs wholeDest = buffer(step.dest());
        SymmetricLongs wholeSource = buffer(step.source());
        SymmetricLongs dest = wholeDest.slice(0, step.length());
        SymmetricLongs source = wholeSource.slice(0, step.length());
        switch (step.kind()) {
            case REFILL -> wholeDest.copyFrom(0, Element.LONGS.pattern(team.myPe(), step.number(), CAPACITY));
            case BROADCAST -> team.broadcast(dest, source, step.root());
            case COLLECT -> team.collect(wholeDest, wholeSource.slice(0, step.uneven(team.myPe(), 0, size)));
            case ALL_TO_ALL -> {
                int length = step.length() / size * size;
                team.allToAll(dest.slice(0, length), source.slice(0, length));
            }
            case ALL_TO_ALL_V ->
                team.allToAllV(
                        wholeDest,
                        wholeSource,
                        IntStream.range(0, size)
                                .mapToLong(to -> step.uneven(team.myPe(), to, size))
                                .toArray());
            case ALL_REDUCE -> team.allReduce(step.op(), dest, source);
            case INCLUSIVE_SCAN -> team.inclusiveScan(step.op(), dest, source);
            case EXCLUSIVE_SCAN -> team.exclusiveScan(step.op(), dest, source);
            case SCALAR_REDUCE -> wholeDest.set(0, team.allReduce(step.op(), wholeSource.get(0)));
            case SEND_WITH_SIGNAL, SEND_WITH_FENCE, FETCH -> pass(step, context, dest, source);
            case ADD -> counter.on((team.myPe() + step.root()) % size, context).add(0, wholeSource.get(0));
        }
    }

    private void pass(Step step, Context context, SymmetricLongs dest, SymmetricLongs source) {
        Team team = context.team();
        int receiver = (team.myPe() + step.root()) % team.nPes();
        SymmetricLongs mailbox = mailboxes.slice((long) step.number() * CAPACITY, step.length());
        Signal ready = Signal.set(flags, step.number(), 1);
        switch (step.kind()) {
            case SEND_WITH_SIGNAL -> mailbox.on(receiver, context).putSignal(0, source, ready);
            case SEND_WITH_FENCE -> {
                mailbox.on(receiver, context).put(0, source);
                context.fence();
                flags.on(receiver, context).put(step.number(), 1);
            }
            default -> {
                mailbox.copyFrom(0, source.toArray());
                mailbox.on(receiver, context).putSignal(0, new long[0], ready);
            }
        }
        flags.waitUntil(step.number(), Cmp.EQ, 1);
        if (step.kind() == Kind.FETCH) {
            mailbox.on(Math.floorMod(team.myPe() - step.root(), team.nPes()), context)
                    .get(0, dest);
        } else {
            dest.copyFrom(0, mailbox.toArray());
        }
    }

    private SymmetricLongs buffer(int number) {
        return buffers.slice((long) number * CAPACITY, CAPACITY);
    }
}
