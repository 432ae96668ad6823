package io.tarn.system;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.AnnotationsProto;
import io.grpc.MethodDescriptor;
import io.tarn.api.v1.Permission;
import io.tarn.contracts.Contracts;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Account;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import io.tarn.system.harness.Transport;
import io.tarn.system.harness.UnfitTokens;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Every method of the contracts, called by every kind of caller over both transports. The requests name a real project
 * and nothing else that exists, so a caller who is let in gets what a platform-admin gets, and nothing changes.
 */
@ExtendWith(SharedInstallation.class)
class AccessMatrixIT {
    private static final String ADMIN = "platform-admin";
    private static final String OUTSIDER = "another project's owner";
    private static final String SCRAPER = "metrics-token";
    private static final String UNAUTHENTICATED = "401 UNAUTHENTICATED";
    private static final String DENIED = "403 PERMISSION_DENIED";
    private static final String HIDDEN = "404 NOT_FOUND, of the project";
    private static final List<String> NOBODIES = List.of("no token", "expired", "another audience");

    /** Who besides a platform-admin holds each permission. Written out, so that a slip in the contracts shows. */
    private static final Map<Permission, String> HOLDERS = Map.ofEntries(
            entry(Permission.PROJECTS_MANAGE, ""),
            entry(Permission.MACHINES_MANAGE, ""),
            entry(Permission.FLAVORS_MANAGE, ""),
            entry(Permission.USERS_MANAGE, ""),
            entry(Permission.QUOTAS_MANAGE, ""),
            entry(Permission.INTEGRATIONS_MANAGE, ""),
            entry(Permission.PLATFORM_AUDIT_READ, ""),
            entry(Permission.INSTALLATION_MANAGE, ""),
            entry(Permission.ALL_METRICS_READ, SCRAPER),
            entry(Permission.ALL_BILLING_READ, "billing-reader"),
            entry(Permission.PROJECT_READ, "viewer member operator finance owner"),
            entry(Permission.JOBS_USE, "member operator owner"),
            entry(Permission.POOLS_MANAGE, "operator owner"),
            entry(Permission.NODES_DELETE, "operator owner"),
            entry(Permission.POOLS_RENT, "operator finance owner"),
            entry(Permission.BILLING_MANAGE, "finance owner"),
            entry(Permission.BILLING_READ, "finance owner billing-reader"),
            entry(Permission.MEMBERS_MANAGE, "owner"),
            entry(Permission.AUDIT_READ, "owner"),
            entry(Permission.NODES_OPERATE, "operator owner"),
            entry(Permission.QUEUES_MANAGE, "operator owner"),
            entry(Permission.SECRETS_MANAGE, "operator owner"),
            entry(Permission.WEBHOOKS_MANAGE, "owner"));

    private static final Set<Permission> ONLY_FOR_READING = Set.of(
            Permission.PUBLIC,
            Permission.SIGNED_IN,
            Permission.PROJECT_READ,
            Permission.BILLING_READ,
            Permission.ALL_BILLING_READ,
            Permission.ALL_METRICS_READ,
            Permission.AUDIT_READ,
            Permission.PLATFORM_AUDIT_READ);

    private final String project = TestServers.uniqueName("lab");
    private final Map<String, Rest> callers;

    AccessMatrixIT(Installation tarn) {
        Rest admin = tarn.admin();
        admin.post("/v1/projects", Map.of("name", project)).ok();
        UnfitTokens unfit = new UnfitTokens(tarn, Account.in(admin, project, "owner"));
        callers = Account.everyRole(admin, project);
        callers.put(OUTSIDER, admin.as(Account.in(admin, "default", "owner").token()));
        callers.put(SCRAPER, admin.as(tarn.metricsToken()));
        callers.put("no token", tarn.anonymous());
        callers.put("expired", admin.as(unfit.expired()));
        callers.put("another audience", admin.as(unfit.forAnotherAudience()));
    }

    @TestFactory
    Stream<DynamicTest> everyMethodLetsInItsRolesAndNobodyElse() {
        return Contracts.publicServices().stream()
                .flatMap(service -> service.getMethods().stream())
                .flatMap(method -> Stream.of(Transport.values())
                        .filter(transport -> transport.serves(method))
                        .map(transport -> DynamicTest.dynamicTest(
                                method.getBareMethodName() + " over " + transport, () -> check(method, transport))));
    }

    private void check(MethodDescriptor<?, ?> method, Transport transport) {
        String name = method.getBareMethodName() + " over " + transport;
        Permission permission = Contracts.permission(Contracts.describe(method));
        Map<String, String> outcomes = new TreeMap<>();
        callers.forEach((who, caller) -> outcomes.put(who, outcome(transport.call(caller, method, request(method)))));

        String admitted = outcomes.get(ADMIN);
        if (permission == Permission.AGENT_CREDENTIAL) {
            assertThat(admitted).as(name).matches("40[0134] \\w+");
        } else {
            assertThat(admitted).as(name).matches("OK|40[049] \\w+");
        }
        Map<String, String> expected = new TreeMap<>();
        callers.keySet().forEach(who -> expected.put(who, expected(permission, who, admitted)));
        assertThat(outcomes).as(name).isEqualTo(expected);
        if (!Contracts.describe(method)
                .getOptions()
                .getExtension(AnnotationsProto.http)
                .hasGet()) {
            assertThat(permission).as(name).isNotIn(ONLY_FOR_READING);
        }
    }

    private static String expected(Permission permission, String who, String admitted) {
        if (permission == Permission.PUBLIC || permission == Permission.AGENT_CREDENTIAL) {
            return admitted;
        }
        if (NOBODIES.contains(who) || (who.equals(SCRAPER) && permission != Permission.ALL_METRICS_READ)) {
            return UNAUTHENTICATED;
        }
        if (permission == Permission.SIGNED_IN) {
            return admitted;
        }
        assertThat(HOLDERS).containsKey(permission);
        String holders = HOLDERS.get(permission);
        if (who.equals(ADMIN) || List.of(holders.split(" ")).contains(who)) {
            return admitted;
        }
        boolean aboutAProject = holders.contains("owner");
        return who.equals(OUTSIDER) && aboutAProject ? HIDDEN : DENIED;
    }

    private Map<String, String> request(MethodDescriptor<?, ?> method) {
        Map<String, String> fields = new HashMap<>();
        Transport.pathFields(method).forEach(field -> fields.put(field.getJsonName(), "absent"));
        if (Contracts.describe(method).getInputType().findFieldByName("project") != null) {
            fields.put("project", project);
        }
        return fields;
    }

    private static String outcome(Transport.Answer answer) {
        boolean hidden = answer.outcome().equals("404 NOT_FOUND")
                && answer.body().path("detail").asText().startsWith("There is no project");
        return hidden ? HIDDEN : answer.outcome();
    }
}
