package io.tarn.kit.testing;

import io.tarn.local.home.Layout;
import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.Ports;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.home.Settings;
import io.tarn.local.processes.ProcessId;
import io.tarn.local.processes.ProcessTable;
import io.tarn.local.processes.Program;
import io.tarn.local.processes.Supervisor;
import io.tarn.local.processes.Waiting;
import io.tarn.local.servers.Database;
import io.tarn.local.servers.Kafka;
import io.tarn.local.servers.Keycloak;
import io.tarn.local.servers.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The process that owns the test servers, so that they outlive each module's test JVM. */
public final class Holder {
    private Holder() {}

    /**
     * Arguments: the checkout, the servers' folder, and optionally the pid of a process with which the servers and
     * their folder go.
     */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Layout folder = new Layout(Path.of(arguments[1]));
        boolean lasting = arguments.length == 2;
        Optional<ProcessId> owner =
                lasting ? Optional.of(ProcessId.current()) : ProcessId.of(Long.parseLong(arguments[2]));
        BooleanSupplier abandoned = () -> owner.filter(ProcessId::isAlive).isEmpty();
        try {
            if (ContainerServers.engineAnswers()) {
                publish(ContainerServers.start(folder), folder);
                Waiting.until(Waiting.FOR_EVER, abandoned);
            } else {
                holdEmbedded(Path.of(arguments[0], "deploy/local/target/servers"), folder, abandoned);
            }
        } catch (RuntimeException e) {
            // The folder stays, for its logs.
            e.printStackTrace();
            System.exit(1);
        }
        PrivateFiles.delete(folder.root());
        System.exit(0);
    }

    private static void publish(Endpoints endpoints, Layout folder) {
        KeycloakUsers.createClient(endpoints.realm());
        PrivateFiles.writeJson(Endpoints.file(folder), endpoints);
    }

    private static void holdEmbedded(Path built, Layout folder, BooleanSupplier abandoned) throws InterruptedException {
        ProcessTable table = new ProcessTable(folder);
        Ports ports = Ports.read(folder).withFree(Kafka.PORTS).withFree(List.of(Postgres.NAME, Keycloak.NAME));
        ports.write(folder);
        Settings none = new Settings(Map.of());
        Database administrator = Postgres.administrator(folder, ports);
        Database keycloak = administrator.sibling("keycloak", folder.secret("keycloak-database-password"));
        List<Program> servers = List.of(
                new Postgres(folder, ports, built.resolve(Postgres.NAME), List.of(keycloak)),
                new Kafka(folder, ports, built.resolve(Kafka.NAME), none),
                new Keycloak(folder, ports, built.resolve(Keycloak.NAME), keycloak, List.of(Postgres.NAME), none));
        Supervisor supervisor = new Supervisor(folder, servers);
        table.forgetFailures();
        supervisor.startForLife();
        Waiting.until(Waiting.FOR_EVER, () -> {
            for (String failure : table.failures()) {
                throw new LocalFailure(failure);
            }
            return servers.stream().map(Program::name).allMatch(supervisor::isServing);
        });
        publish(new Endpoints(administrator, Kafka.client(folder, ports), Keycloak.realm(folder, ports)), folder);
        Waiting.until(Waiting.FOR_EVER, abandoned);
        supervisor.stop();
    }
}
