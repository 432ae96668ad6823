package io.tarn.system.faults.history;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.BillingTopic;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.Rest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What the API and Kafka say of a project after a fault run.
 *
 * @param pools every pool that a client asked for, by name
 * @param topic the project's records on the billing topic, in order
 * @param audit the records of the changes that were made
 */
public record FinalState(
        Map<String, Pool> pools,
        List<JsonNode> orders,
        List<JsonNode> charges,
        List<JsonNode> billingEvents,
        List<JsonNode> topic,
        List<JsonNode> audit) {
    public static final String EVERY_CAUSE = "cause=PoolStatusChange&cause=PoolResourcesStatusChange"
            + "&cause=PoolTermChange&cause=NodeStatusChange&cause=OperationStatusChange&cause=JobStatusChange&";

    /** Of one that is gone, only the operations are read. */
    public record Pool(
            boolean exists,
            List<JsonNode> seats,
            List<JsonNode> nodes,
            List<JsonNode> jobs,
            List<JsonNode> operations,
            List<JsonNode> events) {}

    public static FinalState read(Installation tarn, Rest admin, String project, History history) {
        String path = "/v1/projects/" + project;
        Set<String> existing = admin.all(path + "/pools?", "pools").stream()
                .map(pool -> pool.path("name").asText())
                .collect(toSet());
        Map<String, Pool> pools = new TreeMap<>();
        history.requests(Act.CREATE_POOL)
                .map(Request::pool)
                .forEach(name -> pools.put(name, read(admin, path + "/pools/" + name, existing.contains(name))));
        List<JsonNode> audit = new ArrayList<>(admin.all(path + "/auditRecords?outcome=DONE&", "auditRecords"));
        audit.addAll(admin.all("/v1/auditRecords?outcome=DONE&method=ReturnMachine&", "auditRecords"));
        return new FinalState(
                pools,
                admin.all(path + "/orders?", "orders"),
                admin.all(path + "/charges?", "charges"),
                admin.all(path + "/billingEvents?", "billingEvents"),
                BillingTopic.records(tarn, project).stream()
                        .map(record -> Rest.parse(record.value()))
                        .toList(),
                audit);
    }

    private static Pool read(Rest admin, String pool, boolean exists) {
        List<JsonNode> operations = admin.all(pool + "/operations?", "operations");
        if (!exists) {
            return new Pool(false, List.of(), List.of(), List.of(), operations, List.of());
        }
        return new Pool(
                true,
                admin.all(pool + "/seats?", "seats"),
                admin.all(pool + "/nodes?", "nodes"),
                admin.all(pool + "/jobs?", "jobs"),
                operations,
                admin.all(pool + "/events?" + EVERY_CAUSE, "events"));
    }

    public Stream<JsonNode> all(Function<Pool, List<JsonNode>> part) {
        return pools.values().stream().flatMap(pool -> part.apply(pool).stream());
    }
}
