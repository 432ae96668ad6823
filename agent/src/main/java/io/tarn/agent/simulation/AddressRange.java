package io.tarn.agent.simulation;

import com.google.common.net.InetAddresses;
import io.tarn.agent.AgentException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The CIDR that simulated machines' addresses come from. Nothing is ever sent to one. */
public final class AddressRange {
    private static final Pattern CIDR = Pattern.compile("([\\p{XDigit}.:]+)/(\\d{1,3})");

    /** Set aside for benchmarks by RFC 2544, so no real machine has one. */
    public static final AddressRange DEFAULT = parse("198.18.0.0/15").orElseThrow();

    private final String text;
    private final boolean ipv4;
    private final BigInteger first;
    private final BigInteger last;

    private AddressRange(String text, InetAddress address, int hostBits) {
        BigInteger network =
                InetAddresses.toBigInteger(address).shiftRight(hostBits).shiftLeft(hostBits);
        // The network's own address and its broadcast address are left out, where that leaves any.
        BigInteger margin = hostBits > 1 ? BigInteger.ONE : BigInteger.ZERO;
        this.text = text;
        this.ipv4 = address.getAddress().length == 4;
        this.first = network.add(margin);
        this.last = network.add(BigInteger.ONE.shiftLeft(hostBits))
                .subtract(BigInteger.ONE)
                .subtract(margin);
    }

    public static Optional<AddressRange> parse(String text) {
        Matcher parts = CIDR.matcher(text);
        if (!parts.matches() || !InetAddresses.isInetAddress(parts.group(1))) {
            return Optional.empty();
        }
        InetAddress address = InetAddresses.forString(parts.group(1));
        int hostBits = 8 * address.getAddress().length - Integer.parseInt(parts.group(2));
        return hostBits < 0 ? Optional.empty() : Optional.of(new AddressRange(text, address, hostBits));
    }

    /** The lowest addresses that are not taken. */
    List<String> allot(int count, Set<String> taken) {
        List<String> free = new ArrayList<>();
        for (BigInteger next = first; free.size() < count; next = next.add(BigInteger.ONE)) {
            if (next.compareTo(last) > 0) {
                throw new AgentException("The range " + text + " has free addresses for " + free.size() + " of the "
                        + count + " machines. Choose a wider one.");
            }
            String address = spell(next);
            if (!taken.contains(address)) {
                free.add(address);
            }
        }
        return free;
    }

    /** Counting from 0. */
    String address(int place) {
        return spell(first.add(BigInteger.valueOf(place)));
    }

    @Override
    public String toString() {
        return text;
    }

    private String spell(BigInteger address) {
        return InetAddresses.toAddrString(
                ipv4 ? InetAddresses.fromIPv4BigInteger(address) : InetAddresses.fromIPv6BigInteger(address));
    }
}
