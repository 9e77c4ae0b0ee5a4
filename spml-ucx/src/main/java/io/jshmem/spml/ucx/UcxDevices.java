package io.jshmem.spml.ucx;

import java.util.regex.Pattern;

/**
 * What kinds of device a context may use. UCX tells them only in print.
 *
 * @param includeCard whether one of them is an RDMA card
 * @param allHaveEvents false with EFA's {@code srd}, on which a request arrives without making the descriptor readable
 */
record UcxDevices(boolean includeCard, boolean allHaveEvents) {
    private static final Pattern CARD = Pattern.compile("resource .* (rc_|dc_|ud_|gga_|ugni_|srd)\\w*/");
    private static final Pattern WITHOUT_EVENTS = Pattern.compile("resource .* srd/");

    static UcxDevices listedIn(String description) {
        return new UcxDevices(
                CARD.matcher(description).find(),
                !WITHOUT_EVENTS.matcher(description).find());
    }
}
