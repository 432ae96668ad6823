package io.tarn.cli.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.StatusRuntimeException;
import io.tarn.api.v1.CreateBillingReaderRequest;
import io.tarn.api.v1.CreateServiceAccountRequest;
import io.tarn.api.v1.DeleteBillingReaderRequest;
import io.tarn.api.v1.DeleteServiceAccountRequest;
import io.tarn.api.v1.IdentityServiceGrpc;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Role;
import io.tarn.api.v1.ServiceAccount;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Api;
import io.tarn.cli.api.Caller;
import io.tarn.cli.options.Converters;
import io.tarn.contracts.Refusal;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "token",
        description = "Print a new bearer token, for REST and gRPC calls.",
        footer = {"%nExample:", "  curl -H \"Authorization: Bearer $(tarn token)\" http://127.0.0.1:8080/v1/projects"})
public final class TokenCommand implements Runnable {
    private final Session session;

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            description = "On a local installation, the token of a service account with just this role in the project:"
                    + " viewer, member, operator, finance or owner; or platform-admin or billing-reader.")
    private @Nullable String role;

    public TokenCommand(Session session) {
        this.session = session;
    }

    @Override
    public void run() {
        Caller caller = role == null ? renewed(session.signIns().caller()) : holderOf(role);
        session.shell().print(caller.token().orElseThrow());
    }

    private Caller holderOf(String name) {
        return switch (name.strip().toLowerCase(Locale.ROOT).replace('_', '-')) {
            case "platform-admin" -> renewed(localAdmin());
            case "billing-reader" -> billingReader();
            case "viewer", "member", "operator", "finance", "owner" ->
                serviceAccount(new Converters.Roles().convert(name));
            default ->
                throw Failure.usage(
                        "--role must be viewer, member, operator, finance, owner, platform-admin or billing-reader, not "
                                + Refusal.quote(name) + ".");
        };
    }

    private Caller serviceAccount(Role held) {
        String project = session.chosenProject().orElse("default");
        String name = "token-" + held.name().toLowerCase(Locale.ROOT);
        return account(
                URLEncoder.encode(project, UTF_8) + "." + name,
                project,
                api -> api.change(
                        ProjectServiceGrpc.getCreateServiceAccountMethod(),
                        CreateServiceAccountRequest.newBuilder()
                                .setProject(project)
                                .setName(name)
                                .addRoles(held)
                                .build()),
                api -> api.change(
                        ProjectServiceGrpc.getDeleteServiceAccountMethod(),
                        DeleteServiceAccountRequest.newBuilder()
                                .setProject(project)
                                .setName(name)
                                .build()));
    }

    private Caller billingReader() {
        String name = "token-billing-reader";
        return account(
                name,
                "default",
                api -> api.change(
                        IdentityServiceGrpc.getCreateBillingReaderMethod(),
                        CreateBillingReaderRequest.newBuilder().setName(name).build()),
                api -> api.change(
                        IdentityServiceGrpc.getDeleteBillingReaderMethod(),
                        DeleteBillingReaderRequest.newBuilder().setName(name).build()));
    }

    /** Made at first need, and again if it or its secret has gone. */
    private Caller account(
            String fileName, String project, Function<Api, ServiceAccount> create, Consumer<Api> delete) {
        Caller admin = localAdmin();
        SignInFile file = new SignInFile(session.home().serviceAccounts().resolve(fileName + ".json"));
        return file.locked(() -> {
            Optional<SignIn> kept =
                    file.read().map(signIn -> movedTo(session.signIns().requireLocal(), signIn));
            if (kept.isPresent()) {
                try {
                    return renewed(file, kept.get());
                } catch (Refusal refusal) {
                    if (refusal.reason() != Reason.UNAUTHENTICATED) {
                        throw refusal;
                    }
                }
            }
            ServiceAccount account = madeAfresh(admin, create, delete);
            return renewed(
                    file,
                    SignIn.ofClient(
                            admin.address(),
                            project,
                            session.signIns().requireLocal().tokenEndpoint(),
                            account.getClientId(),
                            account.getClientSecret()));
        });
    }

    private ServiceAccount madeAfresh(Caller admin, Function<Api, ServiceAccount> create, Consumer<Api> delete) {
        try (Api api = new Api(admin, session.shell())) {
            try {
                return create.apply(api);
            } catch (StatusRuntimeException e) {
                if (!Api.isRefusal(e, Reason.ALREADY_EXISTS)) {
                    throw e;
                }
                // A secret is shown only once.
                delete.accept(api);
                return create.apply(api);
            }
        }
    }

    /** A local installation may come up on other ports than last time. */
    private static SignIn movedTo(SignIn local, SignIn account) {
        return new SignIn(
                local.address(),
                account.project(),
                local.tokenEndpoint(),
                account.clientId(),
                account.clientSecret(),
                null,
                null);
    }

    private Caller localAdmin() {
        Caller admin = session.signIns().localAdmin();
        Address inUse = session.signIns().knownAddress().orElseThrow();
        if (!inUse.equals(admin.address())) {
            throw new Failure("--role is for the local installation, and you are working with " + inUse
                    + ". There, use 'tarn service-account create' or 'tarn billing readers create'.");
        }
        return admin;
    }

    private Caller renewed(SignInFile file, SignIn signIn) {
        file.write(signIn);
        return renewed(session.signIns().callerOf(file, signIn));
    }

    /** A script gets the token's whole life, and the roles as they are now. */
    private static Caller renewed(Caller caller) {
        caller.renew();
        return caller;
    }
}
