package io.jshmem.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.ClassPrepareRequest;
import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Command.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class DebuggerTest {
    private static final long LONGER_THAN_THE_LIMITS = 1500;

    @TempDir
    Path folder;

    @Test
    void aDebuggerReachesABreakpointInOnePeOfThreeAndNothingTimesOut() throws Exception {
        String words = "--debug 1:0 --timeout 1s --mca runtime.startup-timeout 200ms --mca runtime.hang-report 200ms ";
        try (RunningJob job = new RunningJob(folder, 3, (Object[]) (words + Everyday.MAIN + " who").split(" ", -1))) {
            String port = job.awaitGroup("Listening for transport dt_socket at address: (\\d+)\n");
            job.pidOf(0);
            Thread.sleep(LONGER_THAN_THE_LIMITS);

            VirtualMachine pe = attach(port);
            BreakpointEvent stop = runTo(pe, "introduce");
            assertThat(stop.thread().frame(0).getArgumentValues()).hasToString("[1, 3]");
            Thread.sleep(LONGER_THAN_THE_LIMITS);
            pe.dispose();

            Result result = job.cleanResult().succeeded();
            assertThat(result.out()).contains("I am 0 of 3", "I am 1 of 3", "I am 2 of 3");
            assertThat(result.err().lines().filter(line -> line.startsWith("jshmem:")))
                    .containsExactly("jshmem: PE 1 waits for a debugger at 127.0.0.1:" + port);
        }
    }

    @Test
    void aPortThatIsTakenIsRefusedBeforeAnyPeStarts() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Result job = Jshmem.command("run", "--debug", "0:" + taken.getLocalPort(), "App")
                    .run();

            assertThat(job.err()).startsWith("jshmem: PE 0 cannot wait for a debugger on port " + taken.getLocalPort());
            assertThat(job.status()).isEqualTo(2);
        }
    }

    private static VirtualMachine attach(String port) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(each -> each.name().equals("com.sun.jdi.SocketAttach"))
                .findAny()
                .orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("hostname").setValue("127.0.0.1");
        arguments.get("port").setValue(port);
        return connector.attach(arguments);
    }

    private static BreakpointEvent runTo(VirtualMachine pe, String method) throws InterruptedException {
        ClassPrepareRequest loading = pe.eventRequestManager().createClassPrepareRequest();
        loading.addClassFilter(Everyday.MAIN);
        loading.enable();
        // The JVM's start, the class's loading and the breakpoint.
        for (int stops = 0; stops < 3; stops++) {
            EventSet events = pe.eventQueue().remove(60_000);
            for (Event event : events) {
                if (event instanceof BreakpointEvent breakpoint) {
                    return breakpoint;
                }
                if (event instanceof ClassPrepareEvent loaded) {
                    pe.eventRequestManager()
                            .createBreakpointRequest(loaded.referenceType()
                                    .methodsByName(method)
                                    .getFirst()
                                    .location())
                            .enable();
                }
            }
            events.resume();
        }
        throw new AssertionError("The PE did not reach " + method);
    }
}
