package io.tarn.gateway.identity;

import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Whether a project exists. Projects are never deleted, so Keycloak is not asked again about one that it has shown. */
@Singleton
public final class KnownProjects {
    private final Set<String> known = ConcurrentHashMap.newKeySet();
    private final Projects projects;
    private final KeycloakWork keycloak;

    KnownProjects(Projects projects, KeycloakWork keycloak) {
        this.projects = projects;
        this.keycloak = keycloak;
    }

    /** Fails with NOT_FOUND if it does not. */
    public Uni<Void> require(String project) {
        if (known.contains(project)) {
            return Uni.createFrom().voidItem();
        }
        return keycloak.run(() -> projects.groupId(project))
                .invoke(() -> known.add(project))
                .replaceWithVoid();
    }
}
