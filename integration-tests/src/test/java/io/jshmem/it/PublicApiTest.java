package io.jshmem.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.jshmem.Access;
import io.jshmem.Cmp;
import io.jshmem.Codec;
import io.jshmem.Context;
import io.jshmem.GlobalLock;
import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.Service;
import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import io.jshmem.SymmetricArray;
import io.jshmem.Team;
import io.jshmem.Window;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shape of package {@code io.jshmem}. Outside programs use these names, so none may go. */
@Tag("slow")
class PublicApiTest {
    private static final Pattern CLASS_NAME = Pattern.compile("([a-z]\\w*\\.)+[A-Z][\\w$]*");

    private static List<Class<?>> publicTypes() {
        // By its package, the importer would read every class beneath it too.
        return new ClassFileImporter()
                        .withImportOption(location -> location.matches(Pattern.compile(".*/io/jshmem/[^/]+")))
                        .importPackages("io.jshmem")
                        .stream()
                        .<Class<?>>map(JavaClass::reflect)
                        .filter(type -> Modifier.isPublic(type.getModifiers()))
                        .toList();
    }

    @Test
    void everyTypeButTheFunctionsIsFinalOrSealed() {
        assertThat(publicTypes())
                .filteredOn(type -> !Modifier.isFinal(type.getModifiers()) && !type.isSealed())
                // The JVM lets no hidden class extend a sealed one, so Mailbox has no constructor for others to call.
                .filteredOn(type -> type.isInterface()
                        || Arrays.stream(type.getDeclaredConstructors())
                                .anyMatch(made -> (made.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0))
                .containsExactlyInAnyOrder(
                        Program.class,
                        Codec.Encoder.class,
                        Codec.Decoder.class,
                        Mailbox.Receiver.class,
                        Service.Handler.class);
    }

    @Test
    void signaturesShowOnlyTheJdksTypesAndItsOwn() {
        assertThat(publicTypes().stream().flatMap(PublicApiTest::signaturesOf))
                .hasSizeGreaterThan(300)
                .allSatisfy(signature -> assertThat(
                                CLASS_NAME.matcher(signature).results().map(MatchResult::group))
                        .as(signature)
                        .allMatch(name -> name.matches("java\\..*|io\\.jshmem\\.[A-Z].*")));
    }

    @Test
    void nothingCollectiveIsAutoCloseable() {
        assertThat(List.of(
                        Shmem.class,
                        Team.class,
                        SymmetricArray.class,
                        Window.class,
                        GlobalLock.class,
                        Mailbox.class,
                        Service.class))
                .noneMatch(AutoCloseable.class::isAssignableFrom);
        assertThat(Context.class).isAssignableTo(AutoCloseable.class);
    }

    /** A number after a method's name counts its parameters. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Program             | run/1
            Shmem               | run/1 runThreads/2 init/0 shutdown/0 builder/0 myPe/0 nPes/0 world/0 shared/0
            Shmem               | expose/2 newLock/0 defaultContext/0 fence/0 quiet/0 barrierAll/0 globalExit/1 transportTo/1 cancel/1
            Shmem$Builder       | set/2 join/1 run/1 runThreads/2 init/0
            Rendezvous          | at/4 through/4
            Pending             | get/0 isDone/0
            Stride              | destStride/0 sourceStride/0 blockLength/0 blocks/0 elements/3
            Signal              | set/3 add/3
            Team                | myPe/0 nPes/0 translate/2 splitStrided/3 split2d/1 newContext/0 sync/0 destroy/0
            Team                | broadcast/3 broadcast/2 collect/2 allToAll/2 allToAll/5 allToAllV/3
            Team                | allReduce/3 allReduce/2 inclusiveScan/3 inclusiveScan/2 exclusiveScan/3 exclusiveScan/2
            Team                | newMailbox/1 values/1 split/2 newService/3 together/2
            Mailbox             | onReceive/1 send/2 flush/0 poll/0 receive/1 receive/0 tryReceive/0 lastSender/0
            Mailbox             | drain/0 destroy/0 send/4 receive/3 drainAll/1 named/1 sendAhead/1
            Service             | call/2 call/3 poll/0 drain/0 destroy/0
            Values              | broadcast/2 gather/2 allGather/1 scatter/2 allToAll/1 allReduce/2 exclusiveScan/3
            Grid                | row/0 column/0
            Context             | team/0 fence/0 quiet/0 quiet/1 close/0
            GlobalLock          | lock/0 tryLock/0 unlock/0 free/0
            Window              | bytes/0 shorts/0 ints/0 longs/0 floats/0 doubles/0 free/0
            PeerFailedException | pe/0
            JobExitException    | status/0
            """)
    void hasEveryMethod(String type, String methods) throws ClassNotFoundException {
        assertHas(type, methods);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Bytes", "Shorts", "Ints", "Longs", "Floats", "Doubles"})
    void theElementTypesMirrorOneAnother(String plural) throws ClassNotFoundException {
        String local = "Symmetric" + plural;
        String remote = "Remote" + plural;
        assertHas("Shmem", "allocate" + plural + "/1 allocate" + plural + "/2");
        assertHas(local, "length/0 get/1 set/2 fill/1 copyFrom/2 copyTo/2 toArray/0 segment/0 slice/2");
        assertHas(local, "copyFrom/4 copyTo/4");
        assertHas(local, "on/1 on/2 resize/1 free/0");
        assertHas(remote, "length/0 mapped/0 get/1 get/2 get/4 put/2 put/4 putNbi/2 getNbi/2 putNbi/4 getNbi/4");
        assertHas(remote, "putStrided/3 getStrided/3 putSignal/3 putSignalNbi/3");
        if (!plural.matches("Bytes|Shorts")) {
            assertHas(remote, "atomicGet/1 atomicGetNbi/1 atomicSet/2 swap/2 swapNbi/2 compareSwap/3 compareSwapNbi/3");
            assertHas(remote, "add/2 fetchAdd/2 fetchAddNbi/2 accumulate/3 fetchAccumulate/4 compareSwap/4");
        }
        if (plural.matches("Ints|Longs")) {
            assertHas(remote, "and/2 or/2 xor/2 fetchAnd/2 fetchOr/2 fetchXor/2");
            assertHas(remote, "fetchAndNbi/2 fetchOrNbi/2 fetchXorNbi/2");
            assertHas(local, "waitUntil/3 waitUntil/4 test/3");
            for (String set : List.of("All", "Any", "Some")) {
                assertHas(local, "waitUntil#/2 waitUntil#/3 test#/2 test#/3".replace("#", set));
            }
        }
    }

    @Test
    void hasEveryConstant() {
        assertThat(Arrays.toString(Cmp.values())).isEqualTo("[EQ, NE, GT, GE, LT, LE]");
        assertThat(Arrays.toString(Access.values())).isEqualTo("[READ_ONLY, READ_WRITE]");
        assertThat(Arrays.toString(Op.values()))
                .startsWith("[SUM, PROD, MIN, MAX, MIN_UNSIGNED, MAX_UNSIGNED, AND, OR, XOR, COMPLEX_PROD");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WaitInterrupted",
                "ReadOnlyWindow",
                "CollectiveMismatch",
                "HeapExhausted",
                "PeerFailed",
                "Configuration",
                "JobExit"
            })
    void ourExceptionsExtendTheUncheckedShmemException(String name) throws ClassNotFoundException {
        assertThat(Class.forName("io.jshmem." + name + "Exception"))
                .isPublic()
                .isAssignableTo(ShmemException.class)
                .isAssignableTo(RuntimeException.class);
    }

    private static void assertHas(String type, String methods) throws ClassNotFoundException {
        Set<String> present = Arrays.stream(Class.forName("io.jshmem." + type).getMethods())
                .map(method -> method.getName() + "/" + method.getParameterCount())
                .collect(Collectors.toSet());
        assertThat(present).as(type).contains(methods.split(" ", -1));
    }

    private static Stream<String> signaturesOf(Class<?> type) {
        Stream<String> supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Arrays.stream(type.getGenericInterfaces()))
                .map(Type::getTypeName);
        Stream<String> members = Stream.<Member[]>of(
                        type.getMethods(),
                        type.getDeclaredMethods(),
                        type.getDeclaredConstructors(),
                        type.getDeclaredFields())
                .flatMap(Arrays::stream)
                .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                .map(member -> member instanceof Field field
                        ? field.toGenericString()
                        : ((Executable) member).toGenericString());
        return Stream.concat(supertypes, members);
    }
}
