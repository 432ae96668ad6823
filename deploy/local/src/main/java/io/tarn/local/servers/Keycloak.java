package io.tarn.local.servers;

import io.tarn.local.home.Layout;
import io.tarn.local.home.Ports;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.home.Settings;
import io.tarn.local.home.Stage;
import io.tarn.local.listening.Listening;
import io.tarn.local.processes.Jvm;
import io.tarn.local.processes.Launch;
import io.tarn.local.processes.Probe;
import io.tarn.local.processes.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The embedded Keycloak server, in production mode. It is started as kc.sh would, so that it is one process. */
public final class Keycloak implements Program {
    public static final String NAME = "keycloak";

    static final List<String> BUILD_OPTIONS = List.of("--db=postgres");

    private final Layout home;
    private final Ports ports;
    private final Path distribution;
    private final Database database;
    private final List<String> needs;
    private final List<String> jvmOptions;

    public Keycloak(Layout home, Ports ports, Path built, Database database, List<String> needs, Settings settings) {
        this.home = home;
        this.ports = ports;
        this.distribution = new Stage(home.programs()).copy(NAME, built);
        this.database = database;
        this.needs = List.copyOf(needs);
        this.jvmOptions = settings.jvmOptions(NAME);
    }

    public static Realm realm(Layout home, Ports ports) {
        return Realm.at("http://" + ports.address(NAME), home);
    }

    static void build(Path distribution, Path log) throws InterruptedException {
        List<String> arguments =
                Stream.concat(Stream.of("build"), BUILD_OPTIONS.stream()).toList();
        jvm(distribution, 1024, List.of())
                .launch(arguments, Map.of(), distribution)
                .complete("Building Keycloak", Path.of("/dev/null"), log);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> needs() {
        return needs;
    }

    @Override
    public void prepare() throws IOException {
        // Keycloak skips the import once the realm exists.
        PrivateFiles.write(distribution.resolve("data/import/tarn-realm.json"), Realm.definition());
    }

    @Override
    public Launch launch() {
        Map<String, String> environment = new HashMap<>(Realm.placeholders(home));
        environment.put("KC_DB_URL", database.jdbcUrl());
        environment.put("KC_DB_USERNAME", database.user());
        environment.put("KC_DB_PASSWORD", database.password());
        // Otherwise each connection that a restart of PostgreSQL broke fails one sign-in.
        environment.put("QUARKUS_DATASOURCE_JDBC_VALIDATE_ON_BORROW", "true");
        // Until the master realm has an administrator, any local user may make one.
        environment.put("KC_BOOTSTRAP_ADMIN_USERNAME", "keycloak");
        environment.put("KC_BOOTSTRAP_ADMIN_PASSWORD", home.secret("keycloak-master-password"));
        List<String> arguments = new ArrayList<>(List.of(
                "start",
                "--optimized",
                "--import-realm",
                "--cache=local",
                "--db-pool-max-size=16",
                "--http-enabled=true",
                "--http-host=" + Ports.HOST,
                "--http-port=" + ports.of(NAME)));
        // Other machines reach it through the gateway, whose address is then in every token, wherever that was got.
        arguments.addAll(Listening.read(home)
                .map(listening -> List.of("--hostname=" + listening.url(), "--proxy-headers=xforwarded"))
                .orElse(List.of("--hostname=http://" + ports.address(NAME))));
        return jvm(distribution, 320, jvmOptions).launch(arguments, environment, distribution);
    }

    @Override
    public Probe probe() {
        return Probe.http(ports.of(NAME), Realm.PATH + "/protocol/openid-connect/certs");
    }

    private static Jvm jvm(Path distribution, int heapMebibytes, List<String> options) {
        return Jvm.withHeap(heapMebibytes)
                .quickToStart()
                .with(List.of(
                        "-XX:MetaspaceSize=192m",
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        "--add-opens=java.base/java.security=ALL-UNNAMED",
                        "--add-opens=java.base/java.util=ALL-UNNAMED",
                        "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Duser.language=en",
                        "-Duser.country=US",
                        "-Dpicocli.disable.closures=true",
                        "-Djava.util.logging.manager=org.jboss.logmanager.LogManager",
                        "-Djava.util.concurrent.ForkJoinPool.common.threadFactory="
                                + "io.quarkus.bootstrap.forkjoin.QuarkusForkJoinWorkerThreadFactory",
                        "-Dkc.home.dir=" + distribution,
                        "-Djboss.server.config.dir=" + distribution.resolve("conf")))
                .with(options)
                .with(List.of("-cp", "lib/quarkus-run.jar", "io.quarkus.bootstrap.runner.QuarkusEntryPoint"));
    }
}
