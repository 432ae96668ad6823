package io.tarn.cli.signin;

import io.tarn.cli.Session;
import io.tarn.contracts.Refusal;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(name = "logout", description = "Sign out, and revoke the sign-in's refresh token.")
public final class LogoutCommand implements Runnable {
    private final Session session;

    public LogoutCommand(Session session) {
        this.session = session;
    }

    @Override
    public void run() {
        SignIns signIns = session.signIns();
        Optional<SignIn> signIn = signIns.current().read();
        if (signIn.isEmpty()) {
            session.shell().print("You are not signed in.");
            return;
        }
        signIns.current().delete();
        revoke(signIn.get());
        session.shell().print("Signed out of " + signIn.get().address() + ".");
        if (signIns.local().read().isPresent()) {
            session.shell().tell("'tarn login --local' makes you the local platform-admin again.");
        }
    }

    private void revoke(SignIn signIn) {
        String token = signIn.refreshToken();
        if (token == null) {
            return;
        }
        Map<String, String> form =
                Map.of("client_id", signIn.clientId(), "token", token, "token_type_hint", "refresh_token");
        try {
            // Keycloak's revocation endpoint lies beside its token endpoint.
            new OAuth(signIn.address(), session.shell())
                    .post(
                            signIn.tokenEndpoint().resolve("revoke"),
                            form,
                            json -> Optional.ofNullable(Json.optional(json, "error")))
                    .ifPresent(this::tellNotRevoked);
        } catch (Refusal unreachable) {
            tellNotRevoked(unreachable.getMessage());
        }
    }

    private void tellNotRevoked(String why) {
        session.shell().tell("The refresh token is deleted here, but was not revoked: " + why);
    }
}
