package io.tarn.gateway.identity;

import static io.tarn.gateway.identity.Keycloak.ALL;
import static io.tarn.gateway.identity.Keycloak.id;
import static io.tarn.gateway.identity.Keycloak.path;

import io.tarn.api.v1.CreateProjectRequest;
import io.tarn.api.v1.GetProjectRequest;
import io.tarn.api.v1.ListProjectsRequest;
import io.tarn.api.v1.ListProjectsResponse;
import io.tarn.api.v1.Project;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Role;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.rules.Names;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A project is the group /projects/NAME, with a subgroup for each role. Every method may block. */
@Singleton
final class Projects {
    private static final List<Role> ROLES = Stream.of(Role.values())
            .filter(role -> role != Role.ROLE_UNSPECIFIED && role != Role.UNRECOGNIZED)
            .toList();

    private final Keycloak keycloak;
    private final Clock clock;

    Projects(Keycloak keycloak, Clock clock) {
        this.keycloak = keycloak;
        this.clock = clock;
    }

    /** Completes a project that an earlier call left half made. */
    Project create(Call call, CreateProjectRequest request) {
        String name = checkName(request.getName());
        Optional<Stamp> stamp = Stamp.of(call, request, clock.instant());
        boolean repeat = isRepeat(stamp);
        JsonObject group = JsonObject.of("name", name);
        stamp.ifPresent(own -> group.put("attributes", own.listedAttributes()));

        boolean made = !repeat && keycloak.create(path("/groups/%s/children", rootId()), group);
        String children = path("/groups/%s/children", groupId(name));
        for (Role role : ROLES) {
            made |= keycloak.create(children, JsonObject.of("name", groupName(role)));
        }
        if (!made && !repeat && !isRepeat(stamp)) {
            throw new Refusal(Reason.ALREADY_EXISTS, "There is already a project " + Refusal.quote(name) + ".")
                    .with("project", name);
        }
        return project(name);
    }

    ListProjectsResponse list(Call call, ListProjectsRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "projects");
        Collection<String> names =
                call.caller().isPlatformAdmin() || call.caller().isBillingReader()
                        ? keycloak.list(path("/groups/%s/children?subGroupsCount=false&" + ALL, rootId())).stream()
                                .map(group -> group.getString("name"))
                                .toList()
                        : call.caller().projectRoles().keySet();
        Page.Slice<String> slice = Listings.byName(page, names);
        return ListProjectsResponse.newBuilder()
                .addAllProjects(slice.map(Projects::project))
                .setNextPageToken(slice.nextPageToken())
                .build();
    }

    /** A caller gets this far only in a project that exists. */
    static Project get(GetProjectRequest request) {
        return project(request.getProject());
    }

    /** Refuses with NOT_FOUND if there is no such project. */
    String groupId(String project) {
        try {
            checkName(project);
        } catch (Refusal malformed) {
            throw Refusal.notFound("project", project);
        }
        return keycloak.find(path("/group-by-path/projects/%s", project))
                .map(Keycloak::id)
                .orElseThrow(() -> Refusal.notFound("project", project));
    }

    /** The id of each role's group. */
    Map<Role, String> roleGroups(String project) {
        List<JsonObject> children = keycloak.list(path("/groups/%s/children?" + ALL, groupId(project)));
        Map<Role, String> groups = new EnumMap<>(Role.class);
        for (Role role : ROLES) {
            JsonObject group = children.stream()
                    .filter(child -> child.getString("name").equals(groupName(role)))
                    .findFirst()
                    .orElseThrow(() -> new Refusal(
                            Reason.NOT_FOUND,
                            "Project " + Refusal.quote(project) + " is only half made. Create it again."));
            groups.put(role, id(group));
        }
        return groups;
    }

    private boolean isRepeat(Optional<Stamp> stamp) {
        return stamp.isPresent()
                && stamp.get()
                        .isRepeat(query -> keycloak.list(
                                path("/groups?q=%s&briefRepresentation=false&populateHierarchy=false", query)));
    }

    private String rootId() {
        return id(keycloak.get("/group-by-path/projects"));
    }

    private static String checkName(String name) {
        return Names.label("name", name, 2, 32);
    }

    private static String groupName(Role role) {
        return role.name().toLowerCase(Locale.ROOT);
    }

    private static Project project(String name) {
        return Project.newBuilder().setName(name).build();
    }
}
