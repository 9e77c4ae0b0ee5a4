package io.jshmem.spml.ucx;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The devices that a context may use. UCX tells them only in print.
 *
 * @param cards the ports of RDMA cards, such as {@code mlx5_0:1}
 * @param allHaveEvents false with EFA's {@code srd}, on which a request arrives without making the descriptor readable
 */
record UcxDevices(List<String> cards, boolean allHaveEvents) {
    private static final Pattern CARD = Pattern.compile("resource .* (?:rc_|dc_|ud_|gga_|ugni_|srd)\\w*/(\\S+)");
    private static final Pattern WITHOUT_EVENTS = Pattern.compile("resource .* srd/");

    static UcxDevices listedIn(String description) {
        return new UcxDevices(
                CARD.matcher(description)
                        .results()
                        .map(found -> found.group(1))
                        .distinct()
                        .toList(),
                !WITHOUT_EVENTS.matcher(description).find());
    }

    boolean includeCard() {
        return !cards.isEmpty();
    }
}
