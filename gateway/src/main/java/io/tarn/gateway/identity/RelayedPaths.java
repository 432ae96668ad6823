package io.tarn.gateway.identity;

import java.util.List;
import java.util.regex.Pattern;

/** The part of Keycloak that other machines may reach: one realm, with its console. Never the master realm. */
final class RelayedPaths {
    /** What Keycloak might resolve to another path than the one that was checked. */
    private static final Pattern AMBIGUOUS = Pattern.compile("(?i)/\\.|//|[;\\\\]|%(2e|2f|5c|3b|25)");

    private static final String WELL_KNOWN = "/.well-known/";

    private final List<String> folders;

    RelayedPaths(String realm) {
        folders = List.of(
                "/realms/" + realm + "/",
                "/resources/",
                "/admin/" + realm + "/console/",
                "/admin/realms/" + realm + "/",
                "/admin/serverinfo/");
    }

    boolean has(String path) {
        return folders.stream().anyMatch((path + "/")::startsWith)
                && !AMBIGUOUS.matcher(path.replace(WELL_KNOWN, "/well-known/")).find();
    }
}
