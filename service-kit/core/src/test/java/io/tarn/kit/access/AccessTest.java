package io.tarn.kit.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Permission;
import io.tarn.api.v1.Reason;
import io.tarn.kit.rules.Decision;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
    @ParameterizedTest
    @CsvSource({
        "viewer, PROJECT_READ",
        "member, PROJECT_READ JOBS_USE",
        "operator, PROJECT_READ JOBS_USE JOBS_MANAGE POOLS_MANAGE NODES_DELETE POOLS_RENT NODES_OPERATE"
                + " QUEUES_MANAGE SECRETS_MANAGE",
        "finance, PROJECT_READ POOLS_RENT BILLING_MANAGE BILLING_READ",
        "owner, PROJECT_READ JOBS_USE JOBS_MANAGE POOLS_MANAGE NODES_DELETE MEMBERS_MANAGE POOLS_RENT"
                + " BILLING_MANAGE BILLING_READ AUDIT_READ WEBHOOKS_MANAGE NODES_OPERATE QUEUES_MANAGE"
                + " SECRETS_MANAGE"
    })
    void aRoleHoldsJustItsPermissions(String role, String permissions) {
        Caller caller = caller(List.of(), "/projects/lab/" + role);
        assertThat(Stream.of(Permission.values())
                        .filter(permission -> Access.allows(caller, permission, "lab"))
                        .map(Permission::name))
                .containsExactlyInAnyOrder((permissions + " PUBLIC SIGNED_IN AGENT_CREDENTIAL").split(" "));
    }

    @Test
    void anotherProjectsThingsAreNotFoundAndAMissingRoleIsDenied() {
        Caller viewer = caller(List.of(), "/projects/lab/viewer", "/projects/other", "/elsewhere/projects/other/owner");
        assertThat(refusal(viewer, Permission.PROJECT_READ, "other")).isEqualTo(Reason.NOT_FOUND);
        assertThat(refusal(viewer, Permission.JOBS_USE, "lab")).isEqualTo(Reason.PERMISSION_DENIED);
        assertThat(refusal(viewer, Permission.MACHINES_MANAGE, "")).isEqualTo(Reason.PERMISSION_DENIED);
        assertThat(refusal(caller(List.of("billing-reader")), Permission.PROJECT_READ, "lab"))
                .isEqualTo(Reason.PERMISSION_DENIED);
    }

    @Test
    void theMetricsTokenHoldsOnePermission() {
        assertThat(Stream.of(Permission.values())
                        .filter(permission -> Access.allows(Caller.SCRAPER, permission, "lab")))
                .containsExactly(Permission.PUBLIC, Permission.AGENT_CREDENTIAL, Permission.ALL_METRICS_READ);
    }

    @Test
    void notEvenAPlatformAdminMayCallAMethodThatDeclaresNoPermission() {
        Caller admin = caller(List.of("platform-admin"));
        assertThat(Access.allows(admin, Permission.MEMBERS_MANAGE, "any")).isTrue();
        assertThat(refusal(admin, Permission.PERMISSION_UNSPECIFIED, "any")).isEqualTo(Reason.PERMISSION_DENIED);
        assertThat(refusal(admin, Permission.GATEWAY_ONLY, "")).isEqualTo(Reason.PERMISSION_DENIED);
    }

    @ParameterizedTest
    @CsvSource({"member,me,true", "member,you,false", "operator,you,true", "viewer,me,false"})
    void aJobIsControlledByItsSubmitterAndByOperators(String role, String submitter, boolean controls) {
        assertThat(Access.controlsJob(caller(List.of(), "/projects/lab/" + role), "lab", submitter))
                .isEqualTo(controls);
    }

    private static Caller caller(List<String> realmRoles, String... groups) {
        return Caller.of("me", "me", realmRoles, List.of(groups), Instant.MAX);
    }

    private static Reason refusal(Caller caller, Permission permission, String project) {
        return ((Decision.Refused<Caller>) Access.decide(caller, permission, project))
                .refusal()
                .reason();
    }
}
