package io.tarn.kit;

import com.google.common.net.InetAddresses;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.net.InetSocketAddress;

/** A range of IPv4 or IPv6 addresses, such as {@code 10.0.0.0/16}. No name is ever looked up. */
public final class Cidr {
    private final IpSubnetFilterRule subnet;

    /** @throws IllegalArgumentException if the text is not an address, a slash and a prefix length that suits it */
    public Cidr(String text) {
        int slash = text.indexOf('/');
        subnet = new IpSubnetFilterRule(
                InetAddresses.forString(text.substring(0, Math.max(0, slash))),
                Integer.parseInt(text.substring(slash + 1)),
                IpFilterRuleType.ACCEPT);
    }

    /** False for what is not an address. */
    public boolean contains(String address) {
        return InetAddresses.isInetAddress(address)
                && subnet.matches(new InetSocketAddress(InetAddresses.forString(address), 0));
    }
}
