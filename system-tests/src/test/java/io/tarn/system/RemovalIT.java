package io.tarn.system;

import static io.tarn.api.v1.RemovalVerb.DELETE;
import static io.tarn.api.v1.RemovalVerb.RELEASE;
import static io.tarn.api.v1.RemovalVerb.UNSUBSCRIBE;
import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.grpc.MethodDescriptor;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Account;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import io.tarn.system.harness.Transport;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Delete, Unsubscribe and Release, on every kind of seat, by every role, over both transports. */
@ExtendWith(SharedInstallation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RemovalIT {
    private static final String DENIED = "403 PERMISSION_DENIED";

    enum Verb {
        DELETE("operator"),
        UNSUBSCRIBE("finance"),
        RELEASE("finance");

        private final String role;

        Verb(String role) {
            this.role = role;
        }

        boolean isOpenTo(String who) {
            return Set.of(role, "owner", "platform-admin").contains(who);
        }

        MethodDescriptor<?, ?> method() {
            return switch (this) {
                case DELETE -> PoolServiceGrpc.getDeleteNodesMethod();
                case UNSUBSCRIBE -> PoolServiceGrpc.getUnsubscribeNodesMethod();
                case RELEASE -> PoolServiceGrpc.getReleaseNodesMethod();
            };
        }
    }

    enum Kind {
        PAY_PER_USE(Verb.DELETE),
        /** In a prepaid pool. */
        INVENTORY(Verb.DELETE),
        PREPAID(Verb.UNSUBSCRIBE),
        IN_GRACE(Verb.RELEASE),
        IN_RETENTION(Verb.RELEASE);

        private final Verb verb;

        Kind(Verb verb) {
            this.verb = verb;
        }
    }

    private final String project = TestServers.uniqueName("lab");
    private final Rest admin;
    private final String flavor;
    private final Map<String, Rest> callers;

    RemovalIT(Installation tarn) {
        admin = tarn.admin();
        admin.post("/v1/projects", Map.of("name", project)).ok();
        flavor = tarn.simulatedFlavor(16);
        callers = Account.everyRole(admin, project);
    }

    @ParameterizedTest
    @EnumSource
    void aNodeGoesOnlyByItsSeatsVerbAndThatVerbsRole(Kind kind) {
        PoolClient pool = poolOfThree(kind);
        List<String> nodes = until(
                () -> pool.nodes().stream()
                        .filter(node -> node.path("removalVerb").asText().equals(kind.verb.name()))
                        .map(node -> node.path("name").asText())
                        .toList(),
                named -> named.size() == (kind == Kind.INVENTORY ? 2 : 3));

        Map<String, String> expected = new TreeMap<>();
        Map<String, String> outcomes = new TreeMap<>();
        for (Transport transport : Transport.values()) {
            for (Verb verb : Verb.values()) {
                callers.forEach((who, caller) -> {
                    String call = verb + " by " + who + " over " + transport;
                    String due = !verb.isOpenTo(who)
                            ? DENIED
                            : verb == kind.verb ? "OK" : "409 WRONG_REMOVAL_VERB " + kind.verb;
                    // Those that must be refused are made in earnest.
                    Transport.Answer answer =
                            transport.call(caller, verb.method(), removal(pool, nodes.get(0), due.equals("OK")));
                    expected.put(call, due);
                    outcomes.put(
                            call,
                            (answer.outcome() + " "
                                            + answer.body().at("/values/verb").asText())
                                    .strip());
                });
            }
        }
        assertThat(outcomes).containsExactlyEntriesOf(expected);
        assertThat(Rest.texts(pool.get("/seats").ok().path("seats"), "state"))
                .containsExactly("FILLED", "FILLED", "FILLED");

        BigDecimal promised = BigDecimal.ZERO;
        for (Transport transport : Transport.values()) {
            JsonNode reply = transport
                    .call(
                            callers.get(kind.verb.role),
                            kind.verb.method(),
                            removal(pool, nodes.get(transport == Transport.REST ? 0 : 1), false))
                    .ok();
            assertThat(reply.has("refund")).as(reply.toString()).isEqualTo(kind == Kind.PREPAID);
            promised = promised.add(new BigDecimal(reply.at("/refund/amount").asText("0")));
        }
        eventually(() -> assertThat(pool.nodes())
                .map(node -> node.path("name").asText())
                .hasSize(1)
                .doesNotContain(nodes.get(0), nodes.get(1)));
        BigDecimal refund = promised;
        assertThat(refund.signum()).isEqualTo(kind == Kind.PREPAID ? 1 : 0);
        eventually(() -> assertThat(refunded(pool).negate()).isEqualByComparingTo(refund));
    }

    @Test
    void aFrozenNodeStartsNoJobUntilItsTermIsRenewed() {
        PoolClient pool = create("thawing", 1, prepaid(1, 20));
        awaitSeats(pool, 1, "FROZEN");
        eventually(() -> assertThat(pool.get("").ok().path("state").asText()).isEqualTo("FROZEN"));

        String job = pool.submit("sleep", "0");
        JsonNode waiting = until(() -> pool.job(job), seen -> seen.has("waitCause"));
        assertThat(waiting.path("waitCause").asText()).isEqualTo("NO_NODE");
        assertThat(waiting.path("runs").asInt()).isZero();
        OffsetDateTime renewal = OffsetDateTime.now(ZoneOffset.UTC);

        callers.get("finance").post(pool.path() + ":renew", Map.of()).ok();

        JsonNode done = pool.await(job, "SUCCEEDED");
        assertThat(OffsetDateTime.parse(done.path("startTime").asText())).isAfter(renewal);
        pool.awaitNodes(1);
        assertThat(pool.nodes().get(0).path("removalVerb").asText()).isEqualTo("UNSUBSCRIBE");
    }

    @Test
    void twentyRacingRemovalsLeaveOneOfThreeNodes() throws Exception {
        PoolClient pool = new PoolClient(admin, project, "racing").create(flavor, 3);
        List<String> nodes = pool.awaitNodes(3);
        CyclicBarrier start = new CyclicBarrier(20);
        List<Callable<String>> removals = IntStream.range(0, start.getParties())
                .<Callable<String>>mapToObj(i -> () -> {
                    start.await();
                    return (i % 2 == 0 ? Transport.REST : Transport.GRPC)
                            .call(callers.get("operator"), Verb.DELETE.method(), removal(pool, nodes.get(i % 3), false))
                            .outcome();
                })
                .toList();

        Map<String, List<String>> outcomes = new HashMap<>();
        ExecutorService threads = Executors.newFixedThreadPool(removals.size());
        try {
            List<Future<String>> answers = threads.invokeAll(removals);
            for (int i = 0; i < answers.size(); i++) {
                outcomes.computeIfAbsent(nodes.get(i % 3), node -> new ArrayList<>())
                        .add(answers.get(i).get());
            }
        } finally {
            threads.shutdownNow();
        }

        assertThat(outcomes.remove(pool.awaitNodes(1).get(0))).containsOnly("409 LAST_NODE");
        assertThat(outcomes.values())
                .hasSize(2)
                .allSatisfy(answers -> assertThat(answers).contains("OK").isSubsetOf("OK", "404 NOT_FOUND"));
        eventually(() -> assertThat(Rest.texts(pool.get("/seats").ok().path("seats"), "state"))
                .containsExactly("FILLED"));
    }

    /** The kind of seat asked for decides who may have it. Whoever may rent some kind can get any quote. */
    @ParameterizedTest
    @EnumSource
    void eachKindOfSeatIsRentedByItsOwnRole(Transport transport) {
        String idle = TestServers.uniqueName("idle");
        admin.post(
                        "/v1/flavors",
                        Map.of(
                                "name",
                                idle,
                                "size",
                                admin.get("/v1/flavors/" + flavor).ok().path("size"),
                                "hourlyPrice",
                                "1",
                                "monthlyPrice",
                                "1"))
                .ok();
        Map<String, String> renters =
                Map.of("PAY_PER_USE", "operator owner", "PREPAID", "finance owner", "INVENTORY", "");
        renters.forEach((mode, roles) -> {
            Map<String, ?> billing = mode.equals("PREPAID") ? Map.of("mode", mode, "months", 1) : Map.of("mode", mode);
            String pool = TestServers.uniqueName("grown");
            transport
                    .call(admin, PoolServiceGrpc.getCreatePoolMethod(), creation(pool, idle, 1, billing))
                    .ok();
            int count = 1;
            for (Map.Entry<String, Rest> caller : callers.entrySet()) {
                Rest rest = caller.getValue();
                Map<String, ?> create = creation(TestServers.uniqueName("own"), idle, 1, billing);
                Map<String, ?> resize = Map.of("project", project, "pool", pool, "resources", seats(idle, ++count));
                boolean rents = List.of(roles.split(" ")).contains(caller.getKey())
                        || caller.getKey().equals("platform-admin");

                String due = rents ? "OK" : DENIED;
                boolean seesPrices = mode.equals("INVENTORY")
                        ? rents
                        : Verb.DELETE.isOpenTo(caller.getKey()) || Verb.RELEASE.isOpenTo(caller.getKey());

                assertThat(List.of(
                                transport.call(
                                        rest,
                                        PoolServiceGrpc.getQuotePoolMethod(),
                                        Map.of("project", project, "create", create)),
                                transport.call(rest, PoolServiceGrpc.getCreatePoolMethod(), create),
                                transport.call(rest, PoolServiceGrpc.getResizePoolMethod(), resize)))
                        .as(mode + " by " + caller.getKey())
                        .map(Transport.Answer::outcome)
                        .containsExactly(seesPrices ? "OK" : DENIED, due, due);
            }
        });
    }

    private PoolClient poolOfThree(Kind kind) {
        String name = TestServers.uniqueName("pool");
        PoolClient pool = switch (kind) {
            case PAY_PER_USE -> create(name, 3, Map.of());
            case INVENTORY -> create(name, 1, Map.of("mode", "PREPAID", "months", 1));
            case PREPAID -> create(name, 3, prepaid(0, 3));
            case IN_GRACE -> create(name, 3, prepaid(1, 6));
            case IN_RETENTION -> create(name, 3, prepaid(1, 20));
        };
        if (kind == Kind.INVENTORY) {
            pool.post(":resize", Map.of("resources", seats(flavor, 3), "billingMode", "INVENTORY"))
                    .ok();
        }
        awaitSeats(pool, 3, kind == Kind.IN_RETENTION ? "FROZEN" : "AVAILABLE");
        return pool;
    }

    /** A month's contract that began this long ago. */
    private static Map<String, ?> prepaid(int months, int days) {
        OffsetDateTime start =
                OffsetDateTime.now(ZoneOffset.UTC).minusDays(days).minusMonths(months);
        return Map.of(
                "mode", "PREPAID", "months", 1, "startTime", start.toInstant().toString());
    }

    private PoolClient create(String name, int count, Map<String, ?> billing) {
        Transport.REST
                .call(admin, PoolServiceGrpc.getCreatePoolMethod(), creation(name, flavor, count, billing))
                .ok();
        return new PoolClient(admin, project, name);
    }

    private Map<String, ?> creation(String name, String flavor, int count, Map<String, ?> billing) {
        return Map.of("project", project, "name", name, "resources", seats(flavor, count), "billing", billing);
    }

    private static List<Map<String, ?>> seats(String flavor, int count) {
        return List.of(Map.of("flavor", flavor, "count", count));
    }

    private static void awaitSeats(PoolClient pool, int count, String nodeState) {
        eventually(() -> {
            assertThat(pool.nodes())
                    .map(node -> node.path("state").asText())
                    .hasSize(count)
                    .containsOnly(nodeState);
            assertThat(Rest.texts(pool.get("/seats").ok().path("seats"), "state"))
                    .containsOnly("FILLED");
        });
    }

    private Map<String, ?> removal(PoolClient pool, String node, boolean validateOnly) {
        return Map.of("project", project, "pool", pool.name(), "nodes", List.of(node), "validateOnly", validateOnly);
    }

    private BigDecimal refunded(PoolClient pool) {
        return admin.get("/v1/projects/" + project + "/charges?pool=" + pool.name())
                .ok()
                .path("charges")
                .valueStream()
                .filter(charge -> charge.path("kind").asText().equals("REFUND"))
                .map(charge -> new BigDecimal(charge.path("amount").asText()))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
