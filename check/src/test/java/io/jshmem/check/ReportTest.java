package io.jshmem.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clusters larger than any that the tests can start. */
class ReportTest {
    private static List<Link> survey(int nodes, BiPredicate<Integer, Integer> slow) {
        List<Link> links = new ArrayList<>();
        for (int round : LinkSurvey.rounds(nodes)) {
            for (int from = 0; from < nodes; from++) {
                int to = Pairing.inTournament(from, nodes, round);
                assertThat(Pairing.inTournament(to, nodes, round)).isEqualTo(from);
                if (to != from) {
                    links.add(new Link(from, to, slow.test(from, to) ? 40 : 2 + from % 3, 12_000 - 100 * (to % 7)));
                }
            }
        }
        return links;
    }

    private static List<String> findings(List<Link> links) {
        return LinkReport.lines(links, pe -> "n" + pe).stream().skip(2).toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 7, 8})
    void inASmallJobAllPairsMeetOnce(int nodes) {
        List<Link> links = survey(nodes, (_, _) -> false);
        assertThat(links.stream().map(link -> List.of(link.from(), link.to())))
                .doesNotHaveDuplicates()
                .hasSize(nodes * (nodes - 1));
        assertThat(findings(links)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 1000, 1001})
    void aSlowNodeIsNamedAloneAfterFewRounds(int nodes) {
        assertThat(LinkSurvey.rounds(nodes)).hasSizeLessThanOrEqualTo(7);
        assertThat(findings(survey(nodes, (from, to) -> from == 2 || to == 2)))
                .singleElement()
                .asString()
                .startsWith("SLOW node    n2, ");
    }

    @Test
    void aLinkThatIsSlowOneWayIsNamed() {
        assertThat(findings(survey(5, (from, to) -> from == 3 && to == 1)))
                .containsExactly("SLOW link    n3 to n1: 40.00 us, 11900 MB/s");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 6, 7})
    void everyPeGetsAPartnerInTheTests(int pes) {
        Set<Integer> paired = new HashSet<>();
        for (int round = 0; round < Pairing.KINDS; round++) {
            for (int place = 0; place < pes; place++) {
                int partner = Pairing.farOrNear(place, pes, round);
                assertThat(Pairing.farOrNear(partner, pes, round)).isEqualTo(place);
                if (partner != place) {
                    paired.add(place);
                }
            }
        }
        assertThat(paired).hasSize(pes);
    }

    @Test
    void aThousandNodesTakeALineForWhatTheyShareAndTheOddOneIsNamed() {
        List<Nodes.Member> members = IntStream.range(0, 1000)
                .mapToObj(pe -> new Nodes.Member(
                        "n" + pe,
                        List.of(
                                new Fact("spml tcp", "IN USE: eth0 10.0." + pe / 250 + "." + pe % 250 + "/16"),
                                new Fact("limits", pe == 617 ? "locked memory 64 KiB" : "locked memory unlimited"))))
                .toList();
        assertThat(new Nodes(IntStream.range(0, 1000).boxed().toList(), members).describe())
                .containsExactly(
                        "  spml tcp       IN USE: eth0 10.0.0.0/16",
                        "  limits         locked memory 64 KiB  [n617 (PE 617)]",
                        "  limits         locked memory unlimited  [n0 (PE 0), n1 (PE 1), n2 (PE 2) and 996 more]");
    }
}
