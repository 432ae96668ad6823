package io.tarn.kit.access;

import static java.util.stream.Collectors.groupingBy;

import io.tarn.api.v1.Role;
import io.tarn.kit.rules.Rule;
import java.time.Instant;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The holder of a verified token.
 *
 * @param id never changes, and is never another's
 * @param realmRoles the roles that are not about one project
 * @param projectRoles by project name
 */
@Rule
public record Caller(
        String id, String name, Set<String> realmRoles, Map<String, Set<Role>> projectRoles, Instant expiry) {
    public static final Caller ANONYMOUS = new Caller("", "anonymous", Set.of(), Map.of(), Instant.MAX);

    /** Whoever has the installation's metrics token. */
    public static final Caller SCRAPER = new Caller("metrics-token", "metrics-token", Set.of(), Map.of(), Instant.MAX);

    private static final Pattern ROLE_GROUP =
            Pattern.compile("/projects/([^/]+)/(viewer|member|operator|finance|owner)");

    /** From a token's claims: membership of the group {@code /projects/NAME/ROLE} is that role in that project. */
    public static Caller of(
            String id, String name, Collection<String> realmRoles, Collection<String> groups, Instant expiry) {
        Map<String, Set<Role>> projectRoles = groups.stream()
                .map(ROLE_GROUP::matcher)
                .filter(Matcher::matches)
                .collect(groupingBy(
                        group -> group.group(1),
                        Collectors.mapping(
                                group -> Role.valueOf(group.group(2).toUpperCase(Locale.ROOT)),
                                Collectors.toUnmodifiableSet())));
        return new Caller(id, name, Set.copyOf(realmRoles), Map.copyOf(projectRoles), expiry);
    }

    public boolean isPlatformAdmin() {
        return realmRoles.contains("platform-admin");
    }

    public boolean isBillingReader() {
        return realmRoles.contains("billing-reader");
    }

    public boolean isGateway() {
        return realmRoles.contains("gateway");
    }
}
