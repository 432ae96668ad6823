package io.tarn.system.faults.work;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.local.servers.Realm;
import io.tarn.system.faults.history.Act;
import io.tarn.system.faults.history.Fault;
import io.tarn.system.faults.history.History;
import io.tarn.system.faults.history.Mark;
import io.tarn.system.faults.history.Request;
import io.tarn.system.harness.Account;
import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** A project's clients, each on a thread of its own, and the pools that they work on. */
public final class Workload implements AutoCloseable {
    private static final String REAL = "real";
    private static final String RENTED = "rented";
    private static final String PREPAID = "prepaid";
    private static final String EXPIRED = "expired";

    /** Enough for three pools at their largest, seats that are closing, and a replacement. */
    public static final int SIMULATED_MACHINES = 3 * SeatClient.MOST_SEATS + 4;

    public static final List<String> SIMULATED_POOLS = List.of(RENTED, PREPAID, EXPIRED);

    private static final Duration LONGEST_LAST_ACT = Duration.ofMinutes(3);

    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final Map<String, Watcher> watchers = new TreeMap<>();
    private final List<Future<?>> clients = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final String flavor;
    private final Caller owner;
    private final Caller admin;
    private final Path marks;
    private volatile boolean working = true;

    public Workload(Fleet fleet) throws IOException {
        Installation tarn = fleet.tarn();
        Realm realm = tarn.realm();
        Account administrator = new Account(realm.tokenEndpoint(), Realm.ADMIN_CLIENT, realm.adminSecret());
        flavor = fleet.flavor();
        owner = new Caller(
                tarn.anonymous(), Account.in(fleet.admin(), fleet.project(), "owner"), fleet.project(), requests);
        admin = new Caller(tarn.anonymous(), administrator, fleet.project(), requests);
        marks = Files.createFile(tarn.shared.resolve(fleet.project() + ".marks"));
        Files.setPosixFilePermissions(marks, PosixFilePermissions.fromString("rw-rw-rw-"));
    }

    public Rest admin() {
        return admin.rest();
    }

    /** Returns once every seat is filled. */
    public void createPools(String realFlavor, int realNodes)
            throws InterruptedException, ExecutionException, TimeoutException {
        String longAgo = OffsetDateTime.now(ZoneOffset.UTC)
                .minusDays(6)
                .minusMonths(1)
                .toInstant()
                .toString();
        Callable<?> creation = () -> {
            owner.createPool(RENTED, flavor, 2, Map.of());
            owner.createPool(PREPAID, flavor, 2, Map.of("mode", "PREPAID", "months", 1));
            admin.createPool(
                    EXPIRED,
                    flavor,
                    SeatClient.MOST_SEATS,
                    Map.of("mode", "PREPAID", "months", 1, "startTime", longAgo));
            eventually(() -> assertThat(admin().get("/v1/flavors/" + realFlavor).status())
                    .isEqualTo(200));
            admin.createPool(REAL, realFlavor, realNodes, Map.of());
            owner.awaitNodes(RENTED, 2);
            owner.awaitNodes(PREPAID, 2);
            owner.awaitNodes(EXPIRED, SeatClient.MOST_SEATS);
            return owner.awaitNodes(REAL, realNodes);
        };
        threads.submit(creation).get(LONGEST_LAST_ACT.toSeconds(), TimeUnit.SECONDS);
    }

    public void start(Random random) {
        begin(random, 600, JobClient.real(owner, REAL, marks));
        begin(random, 600, JobClient.real(owner, REAL, marks));
        begin(random, 1_500, JobClient.simulated(owner, RENTED));
        begin(random, 3_000, new SeatClient(owner, RENTED, flavor, List.of(Act.RESIZE, Act.DELETE)));
        begin(random, 4_000, new SeatClient(owner, PREPAID, flavor, List.of(Act.RESIZE, Act.UNSUBSCRIBE, Act.RENEW)));
        begin(random, 12_000, new SeatClient(owner, EXPIRED, flavor, List.of(Act.RELEASE, Act.READ_SEATS)));
        begin(random, 3_000, new Replacer(owner, admin, flavor));
        begin(random, 2_000, any -> owner.ask(Act.READ_NODES, any.nextBoolean() ? REAL : RENTED, "/nodes", Map.of()));
        begin(random, 6_000, any -> owner.askAt(Act.READ_MEMBERS, "", owner.projectPath() + "/members", Map.of()));
        for (String pool : List.of(REAL, RENTED, PREPAID, EXPIRED)) {
            Watcher watcher = new Watcher(owner, pool);
            watchers.put(pool, watcher);
            Random own = new Random(random.nextLong());
            var unused = threads.submit(() -> repeat(own, 1_000, watcher, () -> true));
        }
    }

    /** Lets each client finish what it has begun. The watchers go on. */
    public void finish() throws InterruptedException, ExecutionException, TimeoutException {
        working = false;
        for (Future<?> client : clients) {
            client.get(LONGEST_LAST_ACT.toSeconds(), TimeUnit.SECONDS);
        }
    }

    public History history(List<Fault> faults) throws IOException {
        Map<String, List<JsonNode>> watched = new TreeMap<>();
        watchers.forEach((pool, watcher) -> watched.put(pool, watcher.events()));
        return new History(
                List.copyOf(requests),
                faults,
                Files.readAllLines(marks).stream().map(Mark::parse).toList(),
                watched);
    }

    /** So that nothing is left for later tests to pay for. */
    public void removePools() {
        Rest rest = admin();
        List.of(REAL, RENTED)
                .forEach(pool -> rest.send("DELETE", admin.path(pool) + "?force=true", null)
                        .ok());
        rest.post(admin.path(PREPAID) + ":unsubscribe", Map.of()).ok();
        rest.post(admin.path(EXPIRED) + ":release", Map.of()).ok();
        eventually(() ->
                assertThat(rest.all(admin.projectPath() + "/pools?", "pools")).isEmpty());
    }

    private void begin(Random random, int longestRest, Client client) {
        Random own = new Random(random.nextLong());
        clients.add(threads.submit(() -> repeat(own, longestRest, client, () -> working)));
    }

    private static Void repeat(Random random, int longestRest, Client client, Supplier<Boolean> goOn)
            throws InterruptedException {
        while (goOn.get()) {
            client.act(random);
            for (long rest = random.nextInt(longestRest); rest > 0 && goOn.get(); rest -= 500) {
                Thread.sleep(Math.min(rest, 500));
            }
        }
        return null;
    }

    @Override
    public void close() {
        threads.shutdownNow();
        watchers.values().forEach(Watcher::hangUp);
    }
}
