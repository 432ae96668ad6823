package io.tarn.agent.host;

import com.google.common.net.InetAddresses;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** This host's IP addresses. */
public final class Addresses {
    private Addresses() {}

    /** IPv4 before IPv6, and loopback last. Link-local ones mean nothing without their zone, and are left out. */
    public static List<String> ofThisHost() throws SocketException, UnknownHostException {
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
                        .thenComparing(InetAddresses::toBigInteger))
                .map(InetAddresses::toAddrString)
                .distinct()
                .toList();
    }
}
