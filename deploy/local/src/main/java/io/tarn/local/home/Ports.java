package io.tarn.local.home;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** The loopback ports of an installation, by name, remembered from one start to the next. */
public record Ports(Map<String, Integer> ports) {
    public static final String HOST = "127.0.0.1";

    // Below Linux's ephemeral range, where an outgoing connection could take a port
    // while its owner restarts, and below Kubernetes' node ports.
    private static final int FIRST = 15_000;
    private static final int LAST = 29_999;

    public Ports {
        ports = new TreeMap<>(ports);
    }

    public static Ports read(Layout home) {
        return PrivateFiles.readJson(home.ports(), Ports.class).orElseGet(() -> new Ports(Map.of()));
    }

    public void write(Layout home) {
        PrivateFiles.writeJson(home.ports(), this);
    }

    public Optional<Integer> find(String name) {
        return Optional.ofNullable(ports.get(name));
    }

    public int of(String name) {
        return find(name).orElseThrow(() -> new IllegalStateException("No port was chosen for " + name));
    }

    public String address(String name) {
        return HOST + ":" + of(name);
    }

    public Ports with(String name, int port) {
        Ports changed = new Ports(ports);
        changed.ports.values().removeIf(other -> other == port);
        changed.ports.put(name, port);
        return changed;
    }

    /** Gives each name a free port: the one that it had, unless something else has taken that since. */
    public Ports withFree(Collection<String> names) {
        Ports chosen = this;
        for (String name : names) {
            if (chosen.find(name).filter(Ports::isFree).isEmpty()) {
                chosen = chosen.with(name, chosen.anotherFreePort());
            }
        }
        return chosen;
    }

    private int anotherFreePort() {
        return ThreadLocalRandom.current()
                .ints(1000, FIRST, LAST + 1)
                .filter(port -> !ports.containsValue(port) && isFree(port))
                .findFirst()
                .orElseThrow(
                        () -> new LocalFailure("No port from %d to %d is free on %s.".formatted(FIRST, LAST, HOST)));
    }

    public static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
