package io.tarn.cli.billing;

import io.tarn.api.v1.BillingCredential;
import io.tarn.api.v1.BillingCredentialServiceGrpc;
import io.tarn.api.v1.CreateBillingCredentialRequest;
import io.tarn.api.v1.ListBillingCredentialsRequest;
import io.tarn.api.v1.ListBillingCredentialsResponse;
import io.tarn.api.v1.RevokeBillingCredentialRequest;
import io.tarn.api.v1.RotateBillingCredentialRequest;
import io.tarn.cli.Session;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "credentials",
        description = {
            "Give a billing system a Kafka credential that reads the billing topic and nothing else.",
            "With no command, create one under a new name."
        },
        footer = {"%nExample:", "  (umask 077; tarn billing credentials > client.properties)"})
public final class CredentialsCommand implements Runnable {
    private final Session session;

    @Mixin
    private Output ownOutput = new Output();

    public CredentialsCommand(Session session) {
        this.session = session;
    }

    /** Never a fixed name: asking twice must not take the password from a system that is using it. */
    @Override
    public void run() {
        create(null, ownOutput);
    }

    @Command(name = "create", description = "Create a credential, and print its client properties this once.")
    void create(
            @Parameters(paramLabel = "NAME", arity = "0..1", description = "By default, a new one is made up.")
                    @Nullable
                    String name,
            @Mixin Output output) {
        CreateBillingCredentialRequest request = CreateBillingCredentialRequest.newBuilder()
                .setName(
                        name != null
                                ? name
                                : "feed-" + UUID.randomUUID().toString().substring(0, 8))
                .build();
        print(session.api().change(BillingCredentialServiceGrpc.getCreateBillingCredentialMethod(), request), output);
    }

    @Command(name = "rotate", description = "Replace a credential's password, and print its client properties.")
    void rotate(@Parameters(paramLabel = "NAME", description = "The credential.") String name, @Mixin Output output) {
        RotateBillingCredentialRequest request =
                RotateBillingCredentialRequest.newBuilder().setName(name).build();
        print(session.api().change(BillingCredentialServiceGrpc.getRotateBillingCredentialMethod(), request), output);
    }

    @Command(name = "list", description = "List the credentials.")
    void list(@Mixin Listing listing) {
        ListBillingCredentialsResponse reply = session.api()
                .list(
                        BillingCredentialServiceGrpc.getListBillingCredentialsMethod(),
                        ListBillingCredentialsRequest.getDefaultInstance(),
                        listing.limit());
        Table<BillingCredential> table = new Table<BillingCredential>()
                .column("NAME", BillingCredential::getName)
                .column("USERNAME", BillingCredential::getUsername)
                .column("TOPIC", BillingCredential::getTopic)
                .column("GROUPS", credential -> credential.getGroupPrefix() + "*");
        listing.print(session.shell(), reply, "billing credentials", reply.getBillingCredentialsList(), table);
    }

    @Command(name = "revoke", description = "Remove a credential, which stops those who are using it.")
    void revoke(@Parameters(paramLabel = "NAME", description = "The credential.") String name, @Mixin Output output) {
        RevokeBillingCredentialRequest request =
                RevokeBillingCredentialRequest.newBuilder().setName(name).build();
        BillingCredential revoked =
                session.api().change(BillingCredentialServiceGrpc.getRevokeBillingCredentialMethod(), request);
        output.print(session.shell(), revoked, "Revoked billing credential " + name + ".");
    }

    private void print(BillingCredential credential, Output output) {
        List<String> lines = new ArrayList<>();
        lines.add("# Billing credential %s, for the topic %s".formatted(credential.getName(), credential.getTopic()));
        lines.add("# The ids of its consumer groups must start with " + credential.getGroupPrefix());
        new TreeMap<>(credential.getClientPropertiesMap()).forEach((name, value) -> lines.add(name + "=" + value));
        output.print(session.shell(), credential, lines);
        session.shell()
                .tell("The password is shown only now. For another, run 'tarn billing credentials rotate %s'."
                        .formatted(credential.getName()));
    }
}
