package io.tarn.kit;

import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of IPv4 or IPv6 addresses, such as {@code 10.0.0.0/16}. No name is ever looked up. */
public final class Cidr {
    private static final Pattern FORM = Pattern.compile("([0-9A-Fa-f:]+|[0-9.]+)/([0-9]{1,3})");

    private final int bits;
    private final int prefixLength;
    private final BigInteger first;

    /** @throws IllegalArgumentException if the text is not an address, a slash and a prefix length that suits it */
    public Cidr(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a CIDR: " + text);
        }
        InetAddress address = InetAddresses.forString(parts.group(1));
        bits = bitsOf(address);
        prefixLength = Integer.parseInt(parts.group(2));
        if (prefixLength > bits) {
            throw new IllegalArgumentException("The prefix is longer than the address: " + text);
        }
        first = masked(address);
    }

    /** False for what is not an address. */
    public boolean contains(String address) {
        if (!InetAddresses.isInetAddress(address)) {
            return false;
        }
        InetAddress parsed = InetAddresses.forString(address.replaceFirst("(?s)%.*", ""));
        return bitsOf(parsed) == bits && masked(parsed).equals(first);
    }

    /** With the bits after the prefix cleared. */
    @Override
    public String toString() {
        InetAddress address =
                bits == 32 ? InetAddresses.fromIPv4BigInteger(first) : InetAddresses.fromIPv6BigInteger(first);
        return InetAddresses.toAddrString(address) + "/" + prefixLength;
    }

    private BigInteger masked(InetAddress address) {
        int rest = bits - prefixLength;
        return InetAddresses.toBigInteger(address).shiftRight(rest).shiftLeft(rest);
    }

    private static int bitsOf(InetAddress address) {
        return address.getAddress().length * Byte.SIZE;
    }
}
