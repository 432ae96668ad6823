package io.tarn.kit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import io.tarn.local.home.Layout;
import io.tarn.local.servers.Database;
import io.tarn.local.servers.Realm;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.output.OutputFrame;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.lifecycle.Startables;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** The three servers in containers, at the embedded ones' versions. Testcontainers removes them when this JVM ends. */
final class ContainerServers {
    private static final int KEYCLOAK_PORT = 8080;
    private static final Duration PATIENCE = Duration.ofMinutes(8);

    private ContainerServers() {}

    static boolean engineAnswers() {
        return DockerClientFactory.instance().isDockerAvailable();
    }

    static Endpoints start(Layout folder) throws IOException {
        PostgreSQLContainer postgres = new PostgreSQLContainer("postgres:17.5")
                .withUsername("postgres")
                .withPassword(folder.secret("postgres-password"))
                .withDatabaseName("postgres")
                // As the embedded one's. The image's own en_US would sort text differently.
                .withEnv(
                        "POSTGRES_INITDB_ARGS",
                        "--encoding=UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8")
                .withCommand("postgres", "-c", "max_connections=300")
                .withCreateContainerCmdModifier(ContainerServers::publishOnLoopback)
                .withStartupTimeout(PATIENCE);
        String password = folder.secret("kafka-password");
        String login = "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"tarn\" password=\""
                + password + "\"";
        KafkaContainer kafka = kafka(login + " user_tarn=\"" + password + "\";");
        GenericContainer<?> keycloak = keycloak(folder);
        postgres.withLogConsumer(appendTo(folder.log("postgres")));
        kafka.withLogConsumer(appendTo(folder.log("kafka")));
        keycloak.withLogConsumer(appendTo(folder.log("keycloak")));
        Startables.deepStart(postgres, kafka, keycloak).join();

        String database = postgres.getHost() + ":" + postgres.getMappedPort(PostgreSQLContainer.POSTGRESQL_PORT);
        return new Endpoints(
                new Database("postgresql://" + database + "/postgres", postgres.getUsername(), postgres.getPassword()),
                Map.of(
                        "bootstrap.servers",
                        kafka.getBootstrapServers(),
                        "security.protocol",
                        "SASL_PLAINTEXT",
                        "sasl.mechanism",
                        "PLAIN",
                        "sasl.jaas.config",
                        login + ";"),
                Realm.at("http://" + keycloak.getHost() + ":" + keycloak.getMappedPort(KEYCLOAK_PORT), folder));
    }

    /** PLAINTEXT is Testcontainers' name for the one listener that is published; here it asks for a password. */
    private static KafkaContainer kafka(String login) {
        return new KafkaContainer("apache/kafka:4.1.2")
                .withEnv(
                        "KAFKA_LISTENER_SECURITY_PROTOCOL_MAP",
                        "PLAINTEXT:SASL_PLAINTEXT,BROKER:PLAINTEXT,CONTROLLER:PLAINTEXT")
                .withEnv("KAFKA_LISTENER_NAME_PLAINTEXT_SASL_ENABLED_MECHANISMS", "PLAIN")
                .withEnv("KAFKA_LISTENER_NAME_PLAINTEXT_PLAIN_SASL_JAAS_CONFIG", login)
                .withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false")
                .withEnv("KAFKA_MESSAGE_MAX_BYTES", "8388608")
                .withCreateContainerCmdModifier(ContainerServers::publishOnLoopback)
                .withStartupTimeout(PATIENCE);
    }

    private static GenericContainer<?> keycloak(Layout folder) throws IOException {
        GenericContainer<?> keycloak = new GenericContainer<>("quay.io/keycloak/keycloak:26.7.3");
        keycloak.withCommand("start-dev", "--import-realm")
                .withEnv(Realm.placeholders(folder))
                // The image's own heap starts at half of the host's memory.
                .withEnv("JAVA_OPTS_KC_HEAP", "-Xms64m -Xmx512m")
                .withEnv("JAVA_OPTS_APPEND", "-XX:TieredStopAtLevel=1")
                .withCopyToContainer(Transferable.of(Realm.definition()), "/opt/keycloak/data/import/tarn-realm.json")
                .withExposedPorts(KEYCLOAK_PORT)
                .withCreateContainerCmdModifier(ContainerServers::publishOnLoopback)
                .waitingFor(Wait.forHttp(Realm.PATH).forPort(KEYCLOAK_PORT).withStartupTimeout(PATIENCE));
        return keycloak;
    }

    /** A container that fails to start is removed, and its own log with it. */
    private static Consumer<OutputFrame> appendTo(Path log) throws IOException {
        PrintStream file = new PrintStream(Files.newOutputStream(log, CREATE, APPEND), true, UTF_8);
        return frame -> file.print(frame.getUtf8String());
    }

    /** An engine on another host, or outside this container, could not be reached on its loopback. */
    private static void publishOnLoopback(CreateContainerCmd container) {
        if (DockerClientFactory.instance().dockerHostIpAddress().equals("localhost")) {
            Objects.requireNonNull(container.getHostConfig())
                    .withPortBindings(Arrays.stream(Objects.requireNonNull(container.getExposedPorts()))
                            .map(port -> new PortBinding(Ports.Binding.bindIp("127.0.0.1"), port))
                            .toList());
        }
    }
}
