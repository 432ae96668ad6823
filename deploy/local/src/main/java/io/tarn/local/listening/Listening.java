package io.tarn.local.listening;

import io.tarn.local.home.Layout;
import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.Ports;
import io.tarn.local.home.PrivateFiles;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a home serves other machines, remembered from one start to the next.
 *
 * @param host what they call this one: a name, an IPv4 address, or an IPv6 address in brackets
 * @param bind the address to listen on; null for the one that the host resolves to
 * @param kafkaPort of the listener for billing systems; null for none
 * @param certificate the path of the operator's chain, and {@code key} of its key; null for generated ones
 */
public record Listening(
        String host,
        int port,
        @Nullable String bind,
        @Nullable Integer kafkaPort,
        @Nullable String certificate,
        @Nullable String key) {
    private static final int DEFAULT_PORT = 8443;
    private static final String LABEL = "[a-z0-9](?:[a-z0-9-]*[a-z0-9])?";
    private static final Pattern ADDRESS =
            Pattern.compile("(?:https://)?(" + LABEL + "(?:\\." + LABEL + ")*|\\[[0-9a-f:]+])(?::(\\d{1,5}))?/?");

    public static Listening of(
            String address,
            @Nullable String bind,
            @Nullable Integer kafkaPort,
            @Nullable String certificate,
            @Nullable String key) {
        Matcher parts = ADDRESS.matcher(address.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new LocalFailure("--listen takes a name or an address and perhaps a port, as in tarn.example.com,"
                    + " 10.0.0.5:8443 or [fd00::5], not '" + address + "'.");
        }
        if (parts.group(1).matches("0(\\.0)*|\\[[0:]+]")) {
            throw new LocalFailure("--listen takes the name or address by which other machines reach this one, for"
                    + " its certificate. To listen on every interface, add --bind 0.0.0.0.");
        }
        int port = parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2));
        checkRange("The port of --listen", port);
        if (kafkaPort != null) {
            checkRange("--kafka-port", kafkaPort);
            if (kafkaPort == port) {
                throw new LocalFailure("--kafka-port must not be the port of --listen, " + port + ".");
            }
        }
        if ((certificate == null) != (key == null)) {
            throw new LocalFailure("Give --certificate and --key together, or neither for generated ones.");
        }
        return new Listening(parts.group(1), port, bind, kafkaPort, certificate, key);
    }

    private static void checkRange(String what, int port) {
        if (port < 1 || port > 65_535) {
            throw new LocalFailure(what + " must be from 1 to 65535, not " + port + ".");
        }
    }

    /** Empty while everything is on loopback. */
    public static Optional<Listening> read(Layout home) {
        return PrivateFiles.readJson(file(home), Listening.class);
    }

    public void write(Layout home) {
        PrivateFiles.writeJson(file(home), this);
    }

    public static void forget(Layout home) {
        PrivateFiles.delete(file(home));
    }

    private static Path file(Layout home) {
        return home.root().resolve("listen.json");
    }

    /** As a browser and Keycloak write it, without the scheme's own port. */
    public String url() {
        return "https://" + host + (port == 443 ? "" : ":" + port);
    }

    boolean hostIsAddress() {
        return host.matches("[\\d.]+|\\[.*");
    }

    /** With an IPv6 address in brackets. */
    public String bindHost() {
        InetAddress address = bindAddress();
        return address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
    }

    public InetAddress bindAddress() {
        return resolve(bind == null ? host : bind);
    }

    static InetAddress resolve(String name) {
        try {
            return InetAddress.getByName(name);
        } catch (UnknownHostException e) {
            throw new LocalFailure(
                    "'" + name
                            + "' has no address on this machine: correct it, or give the one to listen on with --bind.",
                    e);
        }
    }

    /** Refuses what could not be listened on, or reached, now. */
    public void checkPorts(Ports others) {
        InetAddress address = bindAddress();
        if (bind == null && address.isLoopbackAddress() && !hostIsAddress() && !host.equals("localhost")) {
            throw new LocalFailure(
                    "On this machine %s is %s, which no other can reach: give the address to listen on with --bind."
                            .formatted(host, address.getHostAddress()));
        }
        checkPort(address, port, others);
        if (kafkaPort != null) {
            checkPort(address, kafkaPort, others);
        }
    }

    private static void checkPort(InetAddress address, int port, Ports others) {
        others.ports().forEach((name, taken) -> {
            if (taken == port) {
                throw new LocalFailure("Port %d is the one that %s has on loopback: choose another to listen on."
                        .formatted(port, name));
            }
        });
        try {
            if (!address.isAnyLocalAddress()
                    && !address.isLoopbackAddress()
                    && NetworkInterface.getByInetAddress(address) == null) {
                throw new LocalFailure(address.getHostAddress() + " is not an address of this machine. Give one with"
                        + " --listen, or behind NAT with --bind; --no-listen serves this machine alone.");
            }
            new ServerSocket(port, 1, address).close();
        } catch (IOException e) {
            throw new LocalFailure(
                    "Port %d of %s cannot be listened on: %s."
                            .formatted(port, address.getHostAddress(), e.getMessage()),
                    e);
        }
    }
}
