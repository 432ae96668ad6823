package io.tarn.cli.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.tarn.cli.Failure;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Caller;
import io.tarn.local.listening.Listening;
import java.util.Base64;
import java.util.Optional;

/** The sign-ins kept in a home, and the rule for whose token goes to which address. */
public final class SignIns {
    private final Shell shell;
    private final SignInFile current;
    private final SignInFile local;

    public SignIns(Shell shell) {
        this.shell = shell;
        this.current = new SignInFile(shell.home().signIn());
        this.local = new SignInFile(shell.home().localSignIn());
    }

    /** The sign-in that commands use. */
    public SignInFile current() {
        return current;
    }

    /** The local installation's platform-admin, which outlasts {@code login} and {@code logout}. */
    public SignInFile local() {
        return local;
    }

    /** Records the local installation's platform-admin, and signs the command in as it. */
    public void signInLocally(SignIn platformAdmin) {
        local.write(platformAdmin);
        current.write(platformAdmin);
    }

    /** The local platform-admin, whatever the environment and the current sign-in say. */
    public Caller localAdmin() {
        return callerOf(local, requireLocal());
    }

    public boolean isLocal(Address address) {
        return local.read().filter(signIn -> signIn.address().equals(address)).isPresent();
    }

    /** Makes the project the current sign-in's. */
    public void useProject(String project) {
        current.locked(() -> {
            SignIn changed = current.read().orElseThrow(this::notSignedIn).withProject(project);
            current.write(changed);
            return changed;
        });
    }

    SignIn requireLocal() {
        return local.read()
                .orElseThrow(() -> new Failure("This home has no local installation. Start one with 'tarn up'."));
    }

    Caller callerOf(SignInFile file, SignIn signIn) {
        return new SignedInCaller(file, signIn, shell);
    }

    /** The current sign-in, unless TARN_ADDRESS names another installation. */
    public Optional<SignIn> inUse() {
        return current.read()
                .filter(signIn -> givenAddress().map(signIn.address()::equals).orElse(true));
    }

    /** The address that a command with no other word goes to. */
    public Optional<Address> knownAddress() {
        return givenAddress().or(() -> current.read().or(local::read).map(SignIn::address));
    }

    /** Who the command acts as. A token goes only to the address that it is for, unless the user gave both. */
    public Caller caller() {
        Optional<String> token = shell.variable("TARN_TOKEN");
        if (token.isPresent()) {
            if (!token.get().matches("[!-~]+")) {
                throw new Failure("TARN_TOKEN must be just the token, on one line and without 'Bearer'.");
            }
            return new Caller.Fixed(givenAddress().orElseGet(() -> addressFor(token.get())), token);
        }
        return callerOf(current, inUse().orElseThrow(this::notSignedIn));
    }

    private Optional<Address> givenAddress() {
        return shell.variable("TARN_ADDRESS").map(Address::parse);
    }

    private Address addressFor(String token) {
        Optional<String> issuer = issuerOf(token);
        return issuer.flatMap(name ->
                        issuedBy(current, name).or(() -> issuedBy(local, name)).or(() -> issuedWhileListening(name)))
                .orElseThrow(() -> new Failure(
                        "TARN_TOKEN is not from an installation that this home knows. Set TARN_ADDRESS to say where"
                                + " to send it."));
    }

    /** The local sign-in gets its tokens on loopback, but they name the address that other machines use. */
    private Optional<Address> issuedWhileListening(String issuer) {
        return Listening.read(shell.home())
                .filter(listening -> issuer.startsWith(listening.url() + "/"))
                .flatMap(listening -> local.read())
                .map(SignIn::address);
    }

    private static Optional<Address> issuedBy(SignInFile file, String issuer) {
        return file.read()
                .filter(signIn -> signIn.tokenEndpoint().toString().startsWith(issuer + "/"))
                .map(SignIn::address);
    }

    private static Optional<String> issuerOf(String token) {
        String[] parts = token.split("\\.", -1);
        if (parts.length != 3) {
            return Optional.empty();
        }
        try {
            String claims = new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8);
            return Optional.ofNullable(
                    Json.optional(JsonParser.parseString(claims).getAsJsonObject(), "iss"));
        } catch (JsonParseException | IllegalStateException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    Failure notSignedIn() {
        Optional<Address> address = givenAddress();
        if (address.isPresent()) {
            return new Failure("You are not signed in to " + address.get()
                    + ", which TARN_ADDRESS names. Run 'tarn login', or set TARN_TOKEN too.");
        }
        return new Failure(
                local.read().isPresent()
                        ? "You are not signed in. Run 'tarn login', or 'tarn login --local' to be the local platform-admin."
                        : "You are not signed in. Run 'tarn up' for a local installation, or 'tarn login --address URL'.");
    }
}
