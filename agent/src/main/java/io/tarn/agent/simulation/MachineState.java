package io.tarn.agent.simulation;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Message;
import io.tarn.agent.AgentException;
import io.tarn.agent.host.Disk;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provisioned;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Properties;

/**
 * What has become of a simulated machine since it enrolled, in one file that a machine to which nothing has happened
 * lacks. Confined to the machine's loop.
 */
final class MachineState {
    private final Path file;

    /** As Tarn knows it, since a machine that is silent when the simulator starts is not told. */
    String name = "";

    Host host;
    Troubles troubles = Troubles.NONE;
    /** With an empty id if none is under way. */
    Provision step = Provision.getDefaultInstance();

    Instant stepStart = Instant.EPOCH;
    Provisioned lastProvisioned = Provisioned.getDefaultInstance();

    private MachineState(Path file, Host host) {
        this.file = file;
        this.host = host;
    }

    static MachineState load(Path machine, Host enrolled) throws IOException {
        MachineState state = new MachineState(machine.resolve("state"), enrolled);
        Properties values = new Properties();
        try (Reader text = Files.newBufferedReader(state.file)) {
            values.load(text);
            state.name = values.getProperty("name", "");
            state.host = Host.parseFrom(decode(values, "host"));
            state.troubles = new Troubles(
                    values.getProperty("orders", "").lines().map(Order::parse).toList());
            state.step = Provision.parseFrom(decode(values, "step"));
            state.stepStart = Instant.parse(values.getProperty("stepStart", ""));
            state.lastProvisioned = Provisioned.parseFrom(decode(values, "provisioned"));
            return state;
        } catch (NoSuchFileException e) {
            return state;
        } catch (RuntimeException e) {
            throw new AgentException(state.file + " is damaged, or was written by a newer simulator. Delete it.", e);
        }
    }

    void save() throws IOException {
        Properties values = new Properties();
        values.setProperty("name", name);
        values.setProperty("host", encode(host));
        values.setProperty(
                "orders", troubles.orders().stream().map(Order::words).collect(joining("\n")));
        values.setProperty("step", encode(step));
        values.setProperty("stepStart", stepStart.toString());
        values.setProperty("provisioned", encode(lastProvisioned));
        StringWriter text = new StringWriter();
        values.store(text, null);
        Disk.replace(file, text.toString());
    }

    private static String encode(Message message) {
        return Base64.getEncoder().encodeToString(message.toByteArray());
    }

    private static byte[] decode(Properties values, String name) {
        return Base64.getDecoder().decode(values.getProperty(name, ""));
    }
}
