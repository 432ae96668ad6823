package io.tarn.cli.secrets;

import io.tarn.api.v1.DeleteSecretRequest;
import io.tarn.api.v1.ListSecretsRequest;
import io.tarn.api.v1.ListSecretsResponse;
import io.tarn.api.v1.Secret;
import io.tarn.api.v1.SecretServiceGrpc;
import io.tarn.api.v1.SetSecretRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "secret", description = "Keep tokens and passwords for the project's jobs.")
public final class SecretCommand {
    private static final String NAME = "Its name, which is its variable's too.";

    private final Session session;

    public SecretCommand(Session session) {
        this.session = session;
    }

    @Command(
            name = "set",
            description = {
                "Make a secret or replace its value, which is read from standard input.",
                "A job gets it with 'tarn job submit --secret NAME'."
            },
            footer = {"%nExamples:", "  tarn secret set HF_TOKEN < token.txt", "  tarn secret set HF_TOKEN --from-env"})
    void set(
            @Parameters(index = "0", paramLabel = "NAME", description = NAME) String name,
            @Parameters(index = "1", arity = "0..1", hidden = true) @Nullable String value,
            @Option(names = "--from-env", description = "Take the value of the variable of that name here.")
                    boolean fromEnvironment,
            @Mixin Output output)
            throws IOException {
        if (name.contains("=") || value != null) {
            // Not sent, since a refused name is audited.
            throw Failure.usage("Give only the secret's name. Its value is read from standard input.");
        }
        Shell shell = session.shell();
        SetSecretRequest request = SetSecretRequest.newBuilder()
                .setProject(session.project())
                .setName(name)
                .setValue(fromEnvironment ? SecretInput.ofVariable(shell, name) : SecretInput.read(shell, name))
                .build();
        Secret secret = session.api().change(SecretServiceGrpc.getSetSecretMethod(), request);
        output.print(shell, secret, "Set secret " + secret.getName() + ".");
    }

    @Command(name = "list", description = "List the project's secrets. Their values are never shown.")
    void list(@Mixin Listing listing) {
        ListSecretsRequest request =
                ListSecretsRequest.newBuilder().setProject(session.project()).build();
        ListSecretsResponse reply =
                session.api().list(SecretServiceGrpc.getListSecretsMethod(), request, listing.limit());
        Table<Secret> table = new Table<Secret>()
                .column("NAME", Secret::getName)
                .column("SET BY", Secret::getUser)
                .column(
                        "AGE",
                        secret -> Cells.age(
                                secret.getUpdateTime(), session.shell().clock()));
        listing.print(session.shell(), reply, "secrets", reply.getSecretsList(), table);
    }

    @Command(name = "delete", description = "Delete a secret. Running jobs keep it, and queued ones that name it fail.")
    void delete(@Parameters(paramLabel = "NAME", description = NAME) String name, @Mixin Output output) {
        DeleteSecretRequest request = DeleteSecretRequest.newBuilder()
                .setProject(session.project())
                .setName(name)
                .build();
        Secret secret = session.api().change(SecretServiceGrpc.getDeleteSecretMethod(), request);
        output.print(session.shell(), secret, "Deleted secret " + secret.getName() + ".");
    }
}
