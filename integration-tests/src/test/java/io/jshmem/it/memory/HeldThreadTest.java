package io.jshmem.it.memory;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.MethodExitEvent;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.MethodExitRequest;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.it.support.Background;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A debugger holds a thread between the check and the store of {@code set}, while its array is freed and another made. */
@Tag("slow")
class HeldThreadTest {
    @ParameterizedTest
    @CsvSource({"virtual, true", "virtual, false", "platform, true"})
    void theNextArrayStaysCleanAndThePlaceIsUsedAgainLater(String kind, boolean dumpsShowAll) throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(each -> each.name().equals("com.sun.jdi.SocketListen"))
                .findAny()
                .orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("localAddress").setValue("127.0.0.1");
        arguments.get("timeout").setValue("60000");
        String port = connector.startListening(arguments).replaceFirst(".*:", "");
        try {
            Command program = Command.of(Checkout.java(
                            Writer.class,
                            "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + port,
                            "-Djdk.trackAllThreads=" + dumpsShowAll))
                    .with(kind);
            var result = CompletableFuture.supplyAsync(
                    program::run, task -> Thread.ofPlatform().start(task));
            hold(connector.accept(arguments));
            assertThat(result.get().succeeded().out()).isEqualTo("clean true, old place used again true\n");
        } finally {
            connector.stopListening(arguments);
        }
    }

    /** Stops the writer as {@code addressOf} returns, and lets the main thread from {@code held} to {@code release}. */
    private static void hold(VirtualMachine jvm) throws InterruptedException {
        EventRequestManager requests = jvm.eventRequestManager();
        var loading = requests.createClassPrepareRequest();
        loading.addClassFilter(Writer.class.getName());
        loading.enable();
        EventSet main = null;
        boolean writerIsHeld = false;
        for (int stops = 0; stops < 100; stops++) {
            EventSet events = jvm.eventQueue().remove(60_000);
            Event event = events.eventIterator().next();
            if (event instanceof ClassPrepareEvent loaded) {
                breakAt(loaded.referenceType(), "write", "held", "release");
            } else if (event instanceof BreakpointEvent stop) {
                switch (stop.location().method().name()) {
                    case "write" -> {
                        MethodExitRequest exits = requests.createMethodExitRequest();
                        exits.addThreadFilter(stop.thread());
                        exits.addClassFilter("io.jshmem.SymmetricArray");
                        enable(exits);
                    }
                    case "held" -> main = events;
                    default -> {
                        assertThat(writerIsHeld).isTrue();
                        jvm.dispose();
                        return;
                    }
                }
            } else if (event instanceof MethodExitEvent exit) {
                writerIsHeld = exit.method().name().equals("addressOf");
            }
            if (writerIsHeld && main != null) {
                main.resume();
            } else if (!writerIsHeld && !events.equals(main)) {
                events.resume();
            }
        }
        throw new AssertionError("The program did not reach release()");
    }

    private static void breakAt(ReferenceType type, String... methods) {
        for (String method : methods) {
            enable(type.virtualMachine()
                    .eventRequestManager()
                    .createBreakpointRequest(
                            type.methodsByName(method).getFirst().location()));
        }
    }

    private static void enable(EventRequest request) {
        request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        request.enable();
    }

    static final class Writer {
        /** Large enough for its place to be given out again at once. */
        private static final int LENGTH = 1 << 20;

        public static void main(String[] args) {
            Shmem.builder().set("memheap.size", "32M").run(shmem -> {
                SymmetricLongs old = shmem.allocateLongs(LENGTH);
                long place = old.segment().address();
                Background.Work work = () -> write(old);
                Background writer = args[0].equals("virtual") ? Background.virtual(work) : Background.platform(work);
                held();
                old.free();
                SymmetricLongs next = shmem.allocateLongs(LENGTH);
                release();
                writer.join();
                boolean clean = Arrays.equals(next.toArray(), new long[LENGTH]);
                next.free();
                boolean reused = shmem.allocateLongs(LENGTH).segment().address() == place;
                System.out.println("clean " + clean + ", old place used again " + reused);
            });
        }

        static void write(SymmetricLongs array) {
            array.set(5, 42);
        }

        static void held() {}

        static void release() {}
    }
}
