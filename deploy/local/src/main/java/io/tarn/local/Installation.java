package io.tarn.local;

import io.tarn.local.home.Layout;
import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.Ports;
import io.tarn.local.home.Settings;
import io.tarn.local.home.Stage;
import io.tarn.local.listening.Listening;
import io.tarn.local.listening.ServerCertificate;
import io.tarn.local.processes.ProcessTable;
import io.tarn.local.processes.Program;
import io.tarn.local.servers.Kafka;
import io.tarn.local.servers.Keycloak;
import io.tarn.local.servers.Postgres;
import io.tarn.local.servers.Realm;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The control plane of one home: its servers, services and gateway, and how they find each other. */
public final class Installation {
    private static final int DEFAULT_PORT = 8080;
    private static final List<String> SERVICES = Stream.concat(
                    Service.WITH_DATABASE.stream(), Stream.of(Service.GATEWAY))
            .toList();

    private final Layout home;
    private final Servers servers;

    private Installation(Layout home, Settings settings, Ports ports) {
        this.home = home;
        this.servers = new Servers(home, settings, ports);
    }

    /** As it was last planned. */
    public static Installation read(Layout home, Map<String, String> environment) {
        return new Installation(home, Settings.read(home, environment), Ports.read(home));
    }

    /** Chooses and remembers the ports for a start. A process that outlived its supervisor keeps its own. */
    public static Installation plan(Layout home, Map<String, String> environment, Optional<Integer> askedPort) {
        Settings settings = Settings.read(home, environment);
        ProcessTable table = new ProcessTable(home);
        Ports old = Ports.read(home);
        int port = askedPort.or(() -> old.find(Service.GATEWAY)).orElse(DEFAULT_PORT);
        boolean ours = table.living(Service.GATEWAY).isPresent() && old.of(Service.GATEWAY) == port;
        if (!ours && !Ports.isFree(port)) {
            throw new LocalFailure("Port %d is %s: choose another with 'tarn up --port N'."
                    .formatted(port, port < 1024 ? "already in use or reserved for root" : "already in use"));
        }
        Ports ports = old.with(Service.GATEWAY, port);
        for (String name : Stream.concat(
                        Stream.of(Postgres.NAME, Kafka.NAME, Keycloak.NAME),
                        Service.WITH_DATABASE.stream().flatMap(kind -> Service.processNames(kind, settings).stream()))
                .toList()) {
            if (table.living(name).isEmpty()) {
                ports = ports.withFree(name.equals(Kafka.NAME) ? Kafka.PORTS : List.of(name));
            }
        }
        ports.write(home);
        return new Installation(home, settings, ports);
    }

    /** Readies the next start to serve other machines so, and remembers it. Call it while nothing runs. */
    public void listen(Listening listening, Instant now) throws InterruptedException {
        if (listening.kafkaPort() != null && !servers.embeds(Kafka.NAME)) {
            throw new LocalFailure("--kafka-port is for the embedded Kafka. For yours, name its listener for billing"
                    + " systems in TARN_FEED_BOOTSTRAP_SERVERS.");
        }
        listening.checkPorts(servers.ports());
        ServerCertificate.install(home, listening, now);
        listening.write(home);
    }

    public Settings settings() {
        return servers.settings();
    }

    public int port() {
        return servers.ports().of(Service.GATEWAY);
    }

    public String address() {
        return "http://" + servers.ports().address(Service.GATEWAY);
    }

    public Realm realm() {
        return servers.realm();
    }

    /** What an agent talks to, directly or not. */
    public List<String> agentNeeds() {
        return Stream.concat(Stream.of(Service.GATEWAY, "node-service"), servers.embedded(Keycloak.NAME).stream())
                .toList();
    }

    public void createDatabasesOnExistingServer() {
        servers.createDatabasesOnExistingServer();
    }

    /** Copies a checkout's build into the home, where that is not yet done, and says how to run it. */
    public List<Program> programs(Path checkout) {
        Build build = new Build(checkout);
        List<Program> programs = new ArrayList<>(servers.programs(build.servers()));
        Stage stage = new Stage(home.programs());
        for (String kind : SERVICES) {
            Path application = stage.copy(kind, build.service(kind));
            Service.replicas(kind, settings())
                    .forEach(replica -> programs.add(new Service(kind, replica, application, servers)));
        }
        return programs;
    }
}
