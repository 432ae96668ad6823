package io.tarn.cli.signin;

import io.tarn.api.v1.GetIdentityRequest;
import io.tarn.api.v1.Identity;
import io.tarn.api.v1.IdentityServiceGrpc;
import io.tarn.cli.Session;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Output;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "whoami", description = "Show who you are signed in as, and pick up any change to your roles.")
public final class WhoamiCommand implements Runnable {
    private final Session session;

    @Mixin
    private Output output = new Output();

    public WhoamiCommand(Session session) {
        this.session = session;
    }

    @Override
    public void run() {
        // Roles are written in the token.
        session.signIns().caller().renew();
        Identity identity =
                session.api().read(IdentityServiceGrpc.getGetIdentityMethod(), GetIdentityRequest.getDefaultInstance());
        List<String> roles = Stream.concat(
                        Stream.concat(
                                identity.getPlatformAdmin() ? Stream.of("platform-admin") : Stream.empty(),
                                identity.getBillingReader() ? Stream.of("billing-reader") : Stream.empty()),
                        identity.getMembershipsList().stream()
                                .map(held -> Cells.roles(held.getRolesList()) + " in " + held.getProject()))
                .toList();
        output.print(
                session.shell(),
                identity,
                new Details()
                        .field("User", identity.getUser())
                        .field("Address", session.api().address())
                        .field("Project", session.chosenProject().orElse(""))
                        .fields("Roles", roles.isEmpty() ? List.of("none") : roles));
    }
}
