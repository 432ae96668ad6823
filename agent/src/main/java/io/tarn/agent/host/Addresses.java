package io.tarn.agent.host;

import static java.util.stream.Collectors.toSet;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** This host's IP addresses. */
public final class Addresses {
    private static final Path ROUTES = Path.of("/proc/net/route");

    private Addresses() {}

    /**
     * The likeliest to be reached by other hosts first: IPv4 before IPv6, the default route's before a bridge's, and
     * loopback last. Link-local ones mean nothing without their zone, and are left out.
     */
    public static List<String> ofThisHost() throws IOException {
        Set<String> routed = Files.isReadable(ROUTES) ? withDefaultRoute(Files.readAllLines(ROUTES)) : Set.of();
        Set<InetAddress> outward = NetworkInterface.networkInterfaces()
                .filter(each -> routed.contains(each.getName()))
                .flatMap(NetworkInterface::inetAddresses)
                .collect(toSet());
        List<InetAddress> found = new ArrayList<>();
        for (InetAddress address : NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .toList()) {
            // From its bytes, to shed the zone.
            found.add(InetAddress.getByAddress(address.getAddress()));
        }
        return found.stream()
                .filter(address -> !address.isLinkLocalAddress())
                .sorted(Comparator.comparing(InetAddress::isLoopbackAddress)
                        .thenComparing(address -> !(address instanceof Inet4Address))
                        .thenComparing(address -> !outward.contains(address))
                        .thenComparing(InetAddresses::toBigInteger))
                .map(InetAddresses::toAddrString)
                .distinct()
                .toList();
    }

    /** The interfaces that have a route to everywhere. The table's first and eighth columns are the name and the mask. */
    static Set<String> withDefaultRoute(List<String> table) {
        return table.stream()
                .map(line -> line.split("\\s+", -1))
                .filter(columns -> columns.length > 7 && columns[7].equals("00000000"))
                .map(columns -> columns[0])
                .collect(toSet());
    }
}
