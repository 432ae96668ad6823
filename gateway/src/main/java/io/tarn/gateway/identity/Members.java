package io.tarn.gateway.identity;

import static io.tarn.gateway.identity.Keycloak.ALL;
import static io.tarn.gateway.identity.Keycloak.id;
import static io.tarn.gateway.identity.Keycloak.path;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.tarn.api.v1.ListMembersRequest;
import io.tarn.api.v1.ListMembersResponse;
import io.tarn.api.v1.Member;
import io.tarn.api.v1.Role;
import io.tarn.api.v1.SetMemberRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Page;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Who holds which role in a project. Every method blocks. */
@Singleton
final class Members {
    private final Keycloak keycloak;
    private final Projects projects;
    private final Users users;

    Members(Keycloak keycloak, Projects projects, Users users) {
        this.keycloak = keycloak;
        this.projects = projects;
        this.users = users;
    }

    /** In order, each once. */
    static List<Role> checkRoles(List<Role> roles) {
        if (roles.contains(Role.ROLE_UNSPECIFIED)) {
            throw Refusal.invalid("roles", "must each be VIEWER, MEMBER, OPERATOR, FINANCE or OWNER.");
        }
        return roles.stream().distinct().sorted().toList();
    }

    ListMembersResponse list(ListMembersRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "members", request.getProject());
        ListMultimap<String, Role> roles = rolesByUser(request.getProject());
        Page.Slice<String> slice = Listings.byName(page, roles.keySet());
        return ListMembersResponse.newBuilder()
                .addAllMembers(slice.map(user -> member(user, roles.get(user))))
                .setNextPageToken(slice.nextPageToken())
                .build();
    }

    Member set(SetMemberRequest request) {
        List<Role> roles = checkRoles(request.getRolesList());
        JsonObject user = users.find(request.getUser())
                .filter(found -> AccountNames.mayJoin(found.getString("username"), request.getProject()))
                .orElseThrow(() -> Refusal.notFound("user", request.getUser()));
        replaceRoles(request.getProject(), id(user), roles);
        return member(user.getString("username"), roles);
    }

    ListMultimap<String, Role> rolesByUser(String project) {
        ListMultimap<String, Role> roles = ArrayListMultimap.create();
        projects.roleGroups(project)
                .forEach((role, group) -> keycloak.list(
                                path("/groups/%s/members?briefRepresentation=true&" + ALL, group))
                        .forEach(user -> roles.put(user.getString("username"), role)));
        return roles;
    }

    /** Grants before it revokes, so that owners who change their own roles can repeat a call that failed midway. */
    void replaceRoles(String project, String userId, List<Role> roles) {
        Map<Role, String> groups = projects.roleGroups(project);
        Set<String> joined = keycloak.list(path("/users/%s/groups?" + ALL, userId)).stream()
                .map(Keycloak::id)
                .collect(toSet());
        groups.forEach((role, group) -> {
            if (roles.contains(role) && !joined.contains(group)) {
                keycloak.put(path("/users/%s/groups/%s", userId, group));
            }
        });
        groups.forEach((role, group) -> {
            if (!roles.contains(role) && joined.contains(group)) {
                keycloak.delete(path("/users/%s/groups/%s", userId, group));
            }
        });
    }

    private static Member member(String user, List<Role> roles) {
        return Member.newBuilder().setUser(user).addAllRoles(roles).build();
    }
}
