package io.tarn.kit.access;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.Permission;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Role;
import io.tarn.contracts.Contracts;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Who may do what, from the roles that the contracts give each permission. */
@Rule
public final class Access {
    private Access() {}

    public static boolean needsToken(Permission permission) {
        return permission != Permission.PUBLIC && permission != Permission.AGENT_CREDENTIAL;
    }

    /** The project is empty where the request names none. */
    public static boolean allows(Caller caller, Permission permission, String project) {
        return switch (permission) {
            case PERMISSION_UNSPECIFIED, UNRECOGNIZED -> false;
            case PUBLIC, AGENT_CREDENTIAL -> true;
            case SIGNED_IN -> !caller.equals(Caller.ANONYMOUS) && !caller.equals(Caller.SCRAPER);
            case GATEWAY_ONLY -> caller.isGateway();
            case ALL_METRICS_READ -> caller.isPlatformAdmin() || caller.equals(Caller.SCRAPER);
            default ->
                caller.isPlatformAdmin()
                        || (caller.isBillingReader() && Contracts.isBillingReaders(permission))
                        || !Collections.disjoint(
                                Contracts.roles(permission),
                                caller.projectRoles().getOrDefault(project, Set.of()));
        };
    }

    /** Refuses with NOT_FOUND a caller who has no role in the project, so that they cannot tell whether it exists. */
    public static Decision<Caller> decide(Caller caller, Permission permission, String project) {
        if (allows(caller, permission, project)) {
            return Decision.accept(caller);
        }
        List<Role> roles = Contracts.roles(permission);
        if (roles.isEmpty()) {
            return denied(
                    permission,
                    switch (permission) {
                        case PERMISSION_UNSPECIFIED -> "This method declares no permission, so nobody may call it.";
                        case GATEWAY_ONLY -> "Only the gateway may do this.";
                        case ALL_BILLING_READ -> "Only a platform-admin or a billing-reader may do this.";
                        case ALL_METRICS_READ ->
                            "This needs the metrics token or a platform-admin's. A project's own series are at"
                                    + " /v1/projects/{project}/metrics.";
                        default -> "Only a platform-admin may do this.";
                    });
        }
        if (!caller.projectRoles().containsKey(project) && !caller.isBillingReader()) {
            return Decision.refuse(Refusal.notFound("project", project));
        }
        String needed =
                roles.stream().map(role -> role.name().toLowerCase(Locale.ROOT)).collect(joining(" or "));
        return denied(
                permission,
                "This needs the role %s in project %s. An owner of the project can grant it."
                        .formatted(needed, Refusal.quote(project)));
    }

    /** Whether the caller may cancel a job, and read its command, environment, log and files. */
    public static boolean controlsJob(Caller caller, String project, String submitterId) {
        return allows(caller, caller.id().equals(submitterId) ? Permission.JOBS_USE : Permission.JOBS_MANAGE, project);
    }

    public static void requireControlOfJob(Caller caller, String project, String submitterId) {
        if (!controlsJob(caller, project, submitterId)) {
            decide(caller, Permission.JOBS_MANAGE, project).orThrow();
        }
    }

    private static Decision<Caller> denied(Permission permission, String message) {
        return Decision.refuse(new Refusal(Reason.PERMISSION_DENIED, message).with("permission", permission));
    }
}
