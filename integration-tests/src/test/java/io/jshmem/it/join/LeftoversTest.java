package io.jshmem.it.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Access;
import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.Rendezvous;
import io.jshmem.Shmem;
import io.jshmem.data.DistributedMap;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import io.jshmem.testing.Together;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** An engine's JVM runs job after job, each with classes of its own, and they end in every way. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class LeftoversTest {
    @Test
    void twoHundredJobsLeaveNothing() {
        Needs.namespaces();
        Command.of(
                        Checkout.tool("loopback-only"),
                        Checkout.java(
                                Engine.class,
                                Checkout.QUICK_JIT,
                                "-Xmx512m",
                                "--add-opens=java.base/java.lang=ALL-UNNAMED"))
                .run()
                .succeeded();
    }

    /** The user's code. {@code ending} is 0 for a good end, 1 for an exception and 2 for {@code cancel}. */
    public record UsersProgram(int ending) implements Program {
        record Pair(long key, double value) {}

        @Override
        public void run(Shmem shmem) {
            int other = 1 - shmem.myPe();
            shmem.allocateLongs(8).on(other).add(0, 1);
            shmem.expose(Access.READ_ONLY, Arena.ofAuto().allocate(64))
                    .bytes()
                    .on(other)
                    .get(0);
            Mailbox<Pair> pairs = shmem.world().newMailbox(Pair.class);
            pairs.onReceive((_, _) -> {});
            pairs.send(other, new Pair(1, 2));
            pairs.drain();
            var map = DistributedMap.create(shmem.world(), Pair.class, Long.class, Long::sum);
            map.put(new Pair(3, 4), 1L);
            map.drain();
            if (ending == 1 && other == 0) {
                throw new ArithmeticException("on purpose");
            } else if (ending == 2 && other == 1) {
                shmem.cancel("on purpose");
            }
            shmem.world().allReduce(Op.SUM, new double[10_000]);
        }
    }

    /** Defines the user's classes afresh. */
    private static final class UsersLoader extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith(LeftoversTest.class.getName())) {
                return super.loadClass(name, resolve);
            }
            synchronized (this) {
                try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
                    byte[] bytes = in.readAllBytes();
                    Class<?> known = findLoadedClass(name);
                    return known != null ? known : defineClass(name, bytes, 0, bytes.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        }
    }

    static final class Engine {
        private static final InetSocketAddress FIRST = Together.freeAddress();
        private static final List<WeakReference<ClassLoader>> LOADERS = new ArrayList<>();

        /** {@code heaps} are the mappings of a first segment's size or more, other than the JVM's and malloc's reserves. */
        record Holdings(List<String> threads, List<String> descriptors, long heaps, int hooks, long loaders) {}

        public static void main(String[] args) throws Exception {
            // The JDK starts some threads and opens some files once, on first use.
            runJobs(6);
            Holdings before = settled(null);
            runJobs(200);
            assertThat(settled(before)).isEqualTo(before);
            assertThat(before.threads()).noneMatch(name -> name.contains("jshmem"));
            assertThat(before.descriptors()).noneMatch(name -> name.contains("memfd"));
            assertThat(before.heaps() + before.loaders()).isZero();
        }

        private static void runJobs(int count) throws ReflectiveOperationException {
            for (int job = 0; job < count; job++) {
                ClassLoader loader = new UsersLoader();
                LOADERS.add(new WeakReference<>(loader));
                int ending = job % 3;
                String transport = job % 2 == 0 ? "sm" : "tcp";
                Program program = (Program) loader.loadClass(UsersProgram.class.getName())
                        .getConstructor(int.class)
                        .newInstance(ending);
                List<Throwable> thrown = Together.run(2, pe -> {
                    Thread.currentThread().setContextClassLoader(loader);
                    Shmem.builder()
                            .set("spml", transport)
                            .join(Rendezvous.at(FIRST, pe, 2, "sixteen-letters!"))
                            .run(program);
                });
                assertThat(thrown)
                        .as("job %d", job)
                        .allMatch(each -> ending == 0
                                ? each == null
                                : String.valueOf(each).contains("on purpose"));
            }
        }

        /** A released mapping gives its addresses back, and a class loader goes, only with a collection. */
        private static Holdings settled(Holdings wanted) throws Exception {
            Holdings now = null;
            for (int look = 0; look < 30; look++) {
                System.gc();
                Thread.sleep(100);
                now = holdings();
                if (now.heaps() + now.loaders() == 0 && (wanted == null || now.equals(wanted))) {
                    break;
                }
            }
            return now;
        }

        private static Holdings holdings() throws Exception {
            Field hooks = Class.forName("java.lang.ApplicationShutdownHooks").getDeclaredField("hooks");
            hooks.setAccessible(true);
            return new Holdings(
                    Thread.getAllStackTraces().keySet().stream()
                            .map(Thread::getName)
                            .sorted()
                            .toList(),
                    descriptors(),
                    Files.readAllLines(Path.of("/proc/self/maps")).stream()
                            .filter(Engine::isHeap)
                            .count(),
                    ((Map<?, ?>) hooks.get(null)).size(),
                    LOADERS.stream().filter(loader -> !loader.refersTo(null)).count());
        }

        /** A memfd, or the blank pages that take its place. The Java heap lies below 4 GiB. */
        private static boolean isHeap(String mapping) {
            String[] fields = mapping.split("[- ]", 4);
            long start = Long.parseUnsignedLong(fields[0], 16);
            long bytes = Long.parseUnsignedLong(fields[1], 16) - start;
            return mapping.contains("memfd:jshmem")
                    || (fields[2].equals("rw") && start >= 1L << 32 && bytes > 64 << 20);
        }

        private static List<String> descriptors() throws IOException {
            try (Stream<Path> all = Files.list(Path.of("/proc/self/fd"))) {
                return all.map(Engine::target).filter(Objects::nonNull).sorted().toList();
            }
        }

        private static String target(Path link) {
            try {
                return Files.readSymbolicLink(link).toString();
            } catch (IOException closedMeanwhile) {
                return null;
            }
        }
    }
}
