package io.tarn.cli.projects;

import io.tarn.agent.session.Trust;
import io.tarn.api.v1.CreateUserRequest;
import io.tarn.api.v1.IdentityServiceGrpc;
import io.tarn.api.v1.User;
import io.tarn.cli.Session;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Outward;
import io.tarn.cli.api.Pins;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Output;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "user", description = "Add people to the installation.")
public final class UserCommand {
    private final Session session;

    public UserCommand(Session session) {
        this.session = session;
    }

    @Command(name = "create", description = "Create a user, and print the password for their first sign-in.")
    void create(
            @Parameters(paramLabel = "NAME", description = "The name that they sign in with.") String name,
            @Option(names = "--platform-admin", description = "Let them run the installation.") boolean platformAdmin,
            @Mixin Output output) {
        CreateUserRequest request = CreateUserRequest.newBuilder()
                .setName(name)
                .setPlatformAdmin(platformAdmin)
                .build();
        Address address = Outward.address(session).orElseGet(session.api()::address);
        Trust trust = new Pins(session.shell()).of(address);
        User user = session.api().change(IdentityServiceGrpc.getCreateUserMethod(), request);
        output.print(
                session.shell(),
                user,
                new Details()
                        .field("User", user.getName())
                        .field("Roles", user.getPlatformAdmin() ? "platform-admin" : "")
                        .field("Temporary password", user.getTemporaryPassword())
                        .field("Sign in with", "tarn login " + Outward.options(address, trust)));
    }
}
