package io.tarn.system.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A network namespace with a home of its own. It has no name on the real host, and ends with its last process. */
final class Host implements AutoCloseable {
    final String name;
    final String address;
    final Path folder;

    private final Process holder;

    private Host(String name, String address, Path parent) throws IOException {
        this.name = name;
        this.address = address;
        this.folder = Files.createDirectory(parent.resolve(name));
        this.holder = new ProcessBuilder("unshare", "--net", "sh", "-c", "ip link set lo up && echo ready && exec cat")
                .redirectErrorStream(true)
                .start();
        assertThat(holder.inputReader().readLine())
                .as("a network namespace, which needs root and iproute2")
                .isEqualTo("ready");
    }

    /** The one whose bridge the others are plugged into. */
    static Host head(String address, Path parent) throws IOException {
        Host head = new Host("head", address, parent);
        head.shell("ip link add name lan type bridge && ip address add $1/24 dev lan && ip link set lan up", address)
                .succeeds();
        return head;
    }

    Host plugIn(String otherName, String otherAddress) throws IOException {
        Host other = new Host(otherName, otherAddress, folder.getParent());
        shell(
                        "ip link add name to-$1 type veth peer name eth0 netns $2 && ip link set to-$1 master lan up",
                        otherName,
                        Long.toString(other.holder.pid()))
                .succeeds();
        other.shell("ip address add $1/24 dev eth0 && ip link set eth0 up", otherAddress)
                .succeeds();
        return other;
    }

    /** The other's link stays up, and all that it sends is dropped. */
    void cutOff(Host other) {
        shell("ip link set to-$1 nomaster", other.name).succeeds();
    }

    void reconnect(Host other) {
        shell("ip link set to-$1 master lan", other.name).succeeds();
    }

    /** The address and port of each TCP or UDP socket that listens anywhere but on loopback. */
    List<String> outwardPorts() {
        return shell("ss -Hltun | awk '{print $5}'")
                .succeeds()
                .lines()
                .map(socket -> socket.replaceFirst("^\\[::ffff:(.*)]", "$1"))
                .filter(socket -> !socket.startsWith("127.") && !socket.startsWith("[::1]"))
                .toList();
    }

    Command tarn(String... arguments) {
        return shell("exec tarn \"$@\"", arguments);
    }

    Command shell(String script, String... arguments) {
        List<String> words = new ArrayList<>(
                List.of("nsenter", "--net", "--target", Long.toString(holder.pid()), "sh", "-c", script, "sh"));
        words.addAll(List.of(arguments));
        Map<String, String> environment = new HashMap<>(Map.of(
                "PATH", Installation.BUILT + ":" + System.getenv("PATH"),
                "TARN_HOME", folder.resolve("home").toString(),
                "TARN_NO_BUILD", "1",
                "TARN_LOCAL_CLASS_SHARING", "off",
                "TARN_LOCAL_JOBS_DIR", folder.toString(),
                "TARN_NODES_STALE_AFTER", "12s",
                "TARN_NODES_LOST_AFTER", "15s"));
        environment.put("no_proxy", "*");
        return new Command(words, environment, folder);
    }

    @Override
    public void close() {
        holder.destroy();
    }
}
