package io.tarn.cli.projects;

import io.tarn.api.v1.Role;
import io.tarn.cli.options.Converters;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The roles to grant in a project. */
final class RoleOptions {
    @Option(
            names = "--role",
            paramLabel = "ROLE",
            required = true,
            split = ",",
            converter = Converters.Roles.class,
            description = "viewer, member, operator, finance or owner. At least one.")
    private List<Role> roles = new ArrayList<>();

    List<Role> roles() {
        return roles;
    }
}
