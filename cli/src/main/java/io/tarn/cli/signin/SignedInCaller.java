package io.tarn.cli.signin;

import io.tarn.api.v1.Reason;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Caller;
import io.tarn.contracts.Refusal;
import java.time.Clock;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Gets a sign-in's tokens, and shares them with other commands through its file. */
final class SignedInCaller implements Caller {
    private final SignInFile file;
    private final Shell shell;
    private final Clock clock;
    private volatile SignIn signIn;

    SignedInCaller(SignInFile file, SignIn signIn, Shell shell) {
        this.file = file;
        this.signIn = signIn;
        this.shell = shell;
        this.clock = shell.clock();
    }

    @Override
    public Address address() {
        return signIn.address();
    }

    @Override
    public Optional<String> token() {
        if (signIn.tokenAt(clock.instant()).isEmpty()) {
            renew();
        }
        return valueOf(signIn);
    }

    @Override
    public boolean canRenew() {
        return true;
    }

    @Override
    public void renew() {
        SignIn stale = signIn;
        signIn = file.locked(() -> {
            Optional<SignIn> stored = file.read().filter(stale::isForSameClient);
            if (stored.isEmpty()) {
                // The user has since signed out or in elsewhere. That is neither undone nor followed.
                return withNewToken(stale);
            }
            boolean anotherCommandRenewed = !valueOf(stored.get()).equals(valueOf(stale))
                    && stored.get().tokenAt(clock.instant()).isPresent();
            if (anotherCommandRenewed) {
                return stored.get();
            }
            SignIn renewed = withNewToken(stored.get());
            file.write(renewed);
            return renewed;
        });
    }

    private static Optional<String> valueOf(SignIn signIn) {
        return Optional.ofNullable(signIn.accessToken()).map(SignIn.AccessToken::value);
    }

    private SignIn withNewToken(SignIn old) {
        String secret = old.clientSecret();
        Map<String, String> form = secret != null
                ? Map.of("grant_type", "client_credentials", "client_id", old.clientId(), "client_secret", secret)
                : Map.of(
                        "grant_type",
                        "refresh_token",
                        "client_id",
                        old.clientId(),
                        "refresh_token",
                        Objects.requireNonNullElse(old.refreshToken(), ""));
        OAuth.Answer answer = new OAuth(old.address(), shell).requestToken(old.tokenEndpoint(), form);
        if (answer instanceof OAuth.Denied denied) {
            throw new Refusal(
                    Reason.UNAUTHENTICATED,
                    "The sign-in to " + old.address() + " is no longer good: " + denied.description() + ". Run '"
                            + (secret == null ? "tarn login" : "tarn up") + "'.");
        }
        return old.with((OAuth.Granted) answer);
    }
}
