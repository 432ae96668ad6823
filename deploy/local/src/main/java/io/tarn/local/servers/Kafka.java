package io.tarn.local.servers;

import io.tarn.local.home.Layout;
import io.tarn.local.home.Ports;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.home.Settings;
import io.tarn.local.home.Stage;
import io.tarn.local.listening.Listening;
import io.tarn.local.listening.ServerCertificate;
import io.tarn.local.processes.Jvm;
import io.tarn.local.processes.Launch;
import io.tarn.local.processes.Probe;
import io.tarn.local.processes.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The embedded Kafka broker, which is its own controller. */
public final class Kafka implements Program {
    public static final String NAME = "kafka";
    public static final List<String> PORTS = List.of(NAME, "kafka-controller");

    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"tarn\" password=\"%s\"";

    private final Layout home;
    private final Ports ports;
    private final Path jars;
    private final List<String> jvmOptions;

    public Kafka(Layout home, Ports ports, Path built, Settings settings) {
        this.home = home;
        this.ports = ports;
        this.jars = new Stage(home.programs()).copy(NAME, built);
        this.jvmOptions = settings.jvmOptions(NAME);
    }

    /** The properties with which a client reaches this broker. */
    public static Map<String, String> client(Layout home, Ports ports) {
        return Map.of(
                "bootstrap.servers",
                ports.address(NAME),
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                LOGIN.formatted(home.secret("kafka-password")) + ";");
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Launch launch() {
        return java(Jvm.withHeap(320).quickToStartOnSmallHost().with(jvmOptions), "kafka.Kafka", "server.properties");
    }

    @Override
    public Probe probe() {
        return new Probe(Probe.Protocol.KAFKA, ports.of(NAME), "");
    }

    @Override
    public void prepare() throws InterruptedException {
        Path folder = home.data(NAME);
        PrivateFiles.write(folder.resolve("server.properties"), configuration());
        if (!Files.exists(folder.resolve("log/meta.properties"))) {
            String cluster = UUID.randomUUID().toString().replace("-", "").substring(0, 21) + "A";
            java(
                            Jvm.withHeap(128).quickToStart(),
                            "kafka.tools.StorageTool",
                            "format",
                            "--config=server.properties",
                            "--cluster-id=" + cluster)
                    .complete("Making Kafka's data folder", Path.of("/dev/null"), home.log(NAME));
        }
    }

    private Launch java(Jvm jvm, String... arguments) {
        return jvm.with(List.of(
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        "-Dorg.slf4j.simpleLogger.showDateTime=true",
                        "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        jars + "/*"))
                .launch(List.of(arguments), Map.of(), home.data(NAME));
    }

    private String configuration() {
        String password = home.secret("kafka-password");
        String login = LOGIN.formatted(password) + " user_tarn=\"" + password + "\";";
        Optional<Listening> billing = Listening.read(home).filter(listening -> listening.kafkaPort() != null);
        return """
                # Written at every start.
                process.roles=broker,controller
                node.id=1
                log.dirs=log
                listeners=BROKER://%1$s,CONTROLLER://%2$s%4$s
                advertised.listeners=BROKER://%1$s,CONTROLLER://%2$s%5$s
                controller.quorum.voters=1@%2$s
                controller.listener.names=CONTROLLER
                inter.broker.listener.name=BROKER

                listener.security.protocol.map=BROKER:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT,BILLING:SASL_SSL
                sasl.enabled.mechanisms=PLAIN
                sasl.mechanism.inter.broker.protocol=PLAIN
                sasl.mechanism.controller.protocol=PLAIN
                listener.name.broker.plain.sasl.jaas.config=%3$s
                listener.name.controller.plain.sasl.jaas.config=%3$s
                # For billing systems. They sign in again every minute, which a password that was replaced cannot.
                listener.name.broker.sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
                listener.name.broker.scram-sha-512.sasl.jaas.config=\
                org.apache.kafka.common.security.scram.ScramLoginModule required;
                listener.name.broker.scram-sha-512.connections.max.reauth.ms=60000
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                super.users=User:tarn

                # An outbox forgets what was acknowledged, and there is no second replica.
                log.flush.interval.messages=1
                auto.create.topics.enable=false
                message.max.bytes=8388608
                replica.fetch.max.bytes=8388608

                group.initial.rebalance.delay.ms=0
                offsets.topic.num.partitions=2
                offsets.topic.replication.factor=1
                offsets.topic.segment.bytes=16777216
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                share.coordinator.state.topic.replication.factor=1
                share.coordinator.state.topic.min.isr=1

                log.segment.bytes=67108864
                log.index.size.max.bytes=262144
                log.cleaner.dedupe.buffer.size=8388608
                metadata.log.segment.bytes=16777216
                num.network.threads=2
                num.io.threads=4
                background.threads=2
                """.formatted(
                                ports.address(NAME),
                                ports.address("kafka-controller"),
                                login,
                                billing.map(on -> ",BILLING://" + on.bindHost() + ":" + on.kafkaPort())
                                        .orElse(""),
                                billing.map(on -> ",BILLING://" + on.host() + ":" + on.kafkaPort())
                                        .orElse(""))
                + (billing.isPresent() ? billingListener() : "");
    }

    /** It has no PLAIN, so the super user's password is no good from another machine. */
    private String billingListener() {
        return """

                listener.name.billing.sasl.enabled.mechanisms=SCRAM-SHA-512
                listener.name.billing.scram-sha-512.sasl.jaas.config=\
                org.apache.kafka.common.security.scram.ScramLoginModule required;
                listener.name.billing.scram-sha-512.connections.max.reauth.ms=60000
                listener.name.billing.max.connections=256
                listener.name.billing.ssl.keystore.type=PEM
                listener.name.billing.ssl.keystore.location=%s
                """.formatted(home.data(NAME).relativize(ServerCertificate.keyFile(home)));
    }
}
