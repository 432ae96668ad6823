package io.tarn.cli.doctor;

import com.google.protobuf.ByteString;
import io.tarn.api.v1.DeadLetter;
import io.tarn.api.v1.DiscardDeadLetterRequest;
import io.tarn.api.v1.GetDeadLetterRequest;
import io.tarn.api.v1.InstallationServiceGrpc;
import io.tarn.api.v1.ListDeadLettersRequest;
import io.tarn.api.v1.ListDeadLettersResponse;
import io.tarn.api.v1.ReplayDeadLetterRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dead-letter",
        description = "List and replay the events that a service could not read. For platform-admins.")
public final class DeadLetterCommand {
    private static final String SERVICE = "The service that set it aside.";

    private final Session session;

    public DeadLetterCommand(Session session) {
        this.session = session;
    }

    @Command(name = "list", description = "List those that wait, each service's oldest first.")
    void list(
            @Parameters(paramLabel = "SERVICE", arity = "0..1", description = "Only this service's.") @Nullable
                    String service,
            @Mixin Listing listing) {
        List<ListDeadLettersRequest> requests = (service == null ? DoctorCommand.SERVICES : List.of(service))
                .stream()
                        .map(each -> ListDeadLettersRequest.newBuilder()
                                .setService(each)
                                .build())
                        .toList();
        ListDeadLettersResponse reply = session.api()
                .listEach(
                        InstallationServiceGrpc.getListDeadLettersMethod(),
                        requests,
                        ListDeadLettersResponse.getDefaultInstance(),
                        listing.limit());
        Table<DeadLetter> table = new Table<DeadLetter>()
                .column("SERVICE", DeadLetter::getService)
                .column("ID", DeadLetter::getId)
                .column(
                        "AGE",
                        letter -> Cells.age(
                                letter.getCreateTime(), session.shell().clock()))
                .column("TYPE", letter -> letter.getHeadersOrDefault("ce_type", ""))
                .column("OVERTAKEN", letter -> letter.getOvertaken() ? "yes" : "no")
                .column("PROBLEM", DeadLetter::getProblem);
        listing.print(session.shell(), reply, "dead letters", reply.getDeadLettersList(), table);
    }

    @Command(name = "show", description = "Print one's data as it is, or with -o json all that is known of it.")
    void show(
            @Parameters(paramLabel = "SERVICE", description = SERVICE) String service,
            @Parameters(paramLabel = "ID", description = "From the list.") String id,
            @Mixin Output output)
            throws IOException {
        DeadLetter letter = session.api()
                .read(
                        InstallationServiceGrpc.getGetDeadLetterMethod(),
                        GetDeadLetterRequest.newBuilder()
                                .setService(service)
                                .setDeadLetter(id)
                                .build());
        if (output.isJson() || session.shell().screen().showsResults()) {
            output.print(
                    session.shell(),
                    letter,
                    letter.getData().toStringUtf8().lines().toList());
        } else {
            letter.getData().writeTo(session.shell().out());
        }
    }

    @Command(
            name = "replay",
            description = "Have the service that set one aside apply it. No other reader sees it again.")
    void replay(
            @Parameters(paramLabel = "SERVICE", description = SERVICE) String service,
            @Parameters(paramLabel = "ID", description = "From the list.") String id,
            @Option(names = "--data", paramLabel = "FILE", description = "Read this in place of its data.") @Nullable
                    Path data,
            @Option(names = "--force", description = "Apply it even though later events have overtaken it.")
                    boolean force,
            @Mixin Output output)
            throws IOException {
        ReplayDeadLetterRequest.Builder request = ReplayDeadLetterRequest.newBuilder()
                .setService(service)
                .setDeadLetter(id)
                .setForce(force);
        if (data != null) {
            request.setData(ByteString.copyFrom(
                    Files.readAllBytes(session.shell().folder().resolve(data))));
            if (request.getData().isEmpty()) {
                throw new Failure(data + " is empty.");
            }
        }
        tell(
                session.api().change(InstallationServiceGrpc.getReplayDeadLetterMethod(), request.build()),
                DeadLetter.State.REPLAYED,
                output);
    }

    @Command(name = "discard", description = "Give one up for good.")
    void discard(
            @Parameters(paramLabel = "SERVICE", description = SERVICE) String service,
            @Parameters(paramLabel = "ID", description = "From the list.") String id,
            @Mixin Output output) {
        DiscardDeadLetterRequest request = DiscardDeadLetterRequest.newBuilder()
                .setService(service)
                .setDeadLetter(id)
                .build();
        tell(
                session.api().change(InstallationServiceGrpc.getDiscardDeadLetterMethod(), request),
                DeadLetter.State.DISCARDED,
                output);
    }

    private void tell(DeadLetter letter, DeadLetter.State wanted, Output output) {
        if (letter.getState() != wanted) {
            throw new Failure(
                    "Dead letter %s was already %s.".formatted(letter.getId(), Cells.choice(letter.getState())));
        }
        output.print(session.shell(), letter, "Dead letter %s is %s.".formatted(letter.getId(), Cells.choice(wanted)));
    }
}
