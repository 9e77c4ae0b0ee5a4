package io.jshmem.spml.ofi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.LibcFunction;
import io.jshmem.spi.ComponentException;
import io.jshmem.spml.common.NativeLibrary;
import io.jshmem.spml.common.NativeStruct;
import io.jshmem.spml.common.Transfer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One {@code fi_info}, a provider on a domain, of those that {@code fi_getinfo} lists. It holds that list until it is closed. */
final class ProviderInfo implements AutoCloseable {
    /** Providers that only reach neighbours, or take the JVM's signals to clean up after themselves. */
    private static final Set<String> UNFIT = Set.of("shm", "sm2", "lnx");

    private static final Set<String> WITHOUT_CARD = Set.of("tcp", "net", "sockets", "udp");
    private static final Set<String> DELIVERING = Set.of("efa", "cxi");
    private static final LibcFunction STRDUP = LibcFunction.returningLong("strdup");

    private final Libfabric library;
    private final long list;
    private final NativeStruct info;

    private ProviderInfo(Libfabric library, long list, long entry) {
        this.library = library;
        this.list = list;
        info = new NativeStruct(FiAbi.INFO, entry);
    }

    /** Throws a {@link ComponentException} if nothing suits the settings. */
    static ProviderInfo best(Libfabric library, OfiSettings settings) {
        long list = query(library, settings.provider());
        // libfabric lists its best first, so only the first provider's domains compete.
        List<ProviderInfo> fit = new ArrayList<>();
        for (long entry = list; entry != 0; entry = new NativeStruct(FiAbi.INFO, entry).get("next")) {
            ProviderInfo candidate = new ProviderInfo(library, list, entry);
            if (candidate.isFit()
                    && (fit.isEmpty()
                            || candidate.provider().equals(fit.getFirst().provider()))) {
                fit.add(candidate);
            }
        }
        Optional<ProviderInfo> best = fit.stream()
                .filter(candidate ->
                        settings.domain().isEmpty() || candidate.domain().equals(settings.domain()))
                .min(Comparator.comparingInt(ProviderInfo::drawbacks));
        if (best.isPresent()) {
            return best.get();
        }
        String problem = fit.isEmpty()
                ? " has no provider" + (settings.provider().isEmpty() ? "" : " " + settings.provider())
                        + " with reliable messages, reads and writes between nodes here. Compare spml.ofi.provider and"
                        + " FI_PROVIDER with what fi_info lists"
                : " has no domain " + settings.domain() + ". Set spml.ofi.domain to one of "
                        + fit.stream().map(ProviderInfo::domain).distinct().toList();
        library.freeInfo.call(list);
        throw new ComponentException(library + problem);
    }

    /** Returns the list, or 0. */
    private static long query(Libfabric library, String provider) {
        NativeStruct hints = new NativeStruct(FiAbi.INFO, library.dupInfo.call(0));
        try (Arena arena = Arena.ofConfined()) {
            hints.set("caps", FiAbi.FI_MSG | FiAbi.FI_RMA | FiAbi.FI_LOCAL_COMM | FiAbi.FI_REMOTE_COMM)
                    .set("mode", FiAbi.FI_CONTEXT | FiAbi.FI_CONTEXT2);
            hints.follow("ep_attr", FiAbi.EP_ATTR).set("type", FiAbi.FI_EP_RDM);
            hints.follow("tx_attr", FiAbi.TX_ATTR).set("op_flags", FiAbi.FI_DELIVERY_COMPLETE);
            hints.follow("domain_attr", FiAbi.DOMAIN_ATTR)
                    .set("threading", FiAbi.FI_THREAD_DOMAIN)
                    .set("data_progress", FiAbi.FI_PROGRESS_MANUAL)
                    .set("resource_mgmt", FiAbi.FI_RM_ENABLED)
                    .set("av_type", FiAbi.FI_AV_TABLE)
                    .set(
                            "mr_mode",
                            FiAbi.FI_MR_LOCAL
                                    | FiAbi.FI_MR_VIRT_ADDR
                                    | FiAbi.FI_MR_ALLOCATED
                                    | FiAbi.FI_MR_PROV_KEY
                                    | FiAbi.FI_MR_ENDPOINT);
            if (!provider.isEmpty()) {
                // fi_freeinfo frees it.
                hints.follow("fabric_attr", FiAbi.FABRIC_ATTR)
                        .set(
                                "prov_name",
                                STRDUP.call(arena.allocateFrom(provider).address()));
            }
            MemorySegment out = arena.allocate(JAVA_LONG);
            int result = NativeLibrary.keepingSignals(() ->
                    (int) library.getInfo.apply(library.interfaceVersion(), 0, 0, 0, hints.address(), out.address()));
            if (result == -FiAbi.FI_ENODATA) {
                return 0;
            }
            library.check(result, "list its providers");
            return out.get(JAVA_LONG, 0);
        } finally {
            library.freeInfo.call(hints.address());
        }
    }

    /**
     * On efa-direct a PE hears only from those whose address it has been given, and in packets. tcp lists, under its own
     * name, an entry that is no interface.
     */
    private boolean isFit() {
        long longest = info.follow("ep_attr", FiAbi.EP_ATTR).get("max_msg_size");
        return !UNFIT.contains(coreProvider())
                && !NativeLibrary.text(fabricAttributes().get("name")).equals("efa-direct")
                && (usesCard() || !domain().equals(coreProvider()))
                && Long.compareUnsigned(longest, Transfer.MOST_BYTES) >= 0;
    }

    /** An interface's IPv6 address is often only link-local. */
    private int drawbacks() {
        return (domain().equals("lo") ? 2 : 0) + (info.get("addr_format") == FiAbi.FI_SOCKADDR_IN6 ? 1 : 0);
    }

    NativeStruct info() {
        return info;
    }

    NativeStruct fabricAttributes() {
        return info.follow("fabric_attr", FiAbi.FABRIC_ATTR);
    }

    NativeStruct transmitAttributes() {
        return info.follow("tx_attr", FiAbi.TX_ATTR);
    }

    String provider() {
        return NativeLibrary.text(fabricAttributes().get("prov_name"));
    }

    private String coreProvider() {
        return provider().split(";", -1)[0];
    }

    String domain() {
        return NativeLibrary.text(info.follow("domain_attr", FiAbi.DOMAIN_ATTR).get("name"));
    }

    boolean hasMemoryMode(int mode) {
        return (info.follow("domain_attr", FiAbi.DOMAIN_ATTR).get("mr_mode") & mode) != 0;
    }

    boolean isEfa() {
        return coreProvider().equals("efa");
    }

    boolean usesCard() {
        return !WITHOUT_CARD.contains(coreProvider());
    }

    /** Whether the card itself vouches for a write's delivery. ofi_rxm accepts that demand for verbs, which cannot. */
    boolean confirmsDelivery() {
        return DELIVERING.contains(coreProvider());
    }

    @Override
    public void close() {
        library.freeInfo.call(list);
    }

    @Override
    public String toString() {
        return library + ", provider " + provider() + " on " + domain();
    }
}
