package io.tarn.cli.machines;

import static java.util.Objects.requireNonNullElse;

import io.tarn.agent.Agent;
import io.tarn.api.v1.ApproveMachineRequest;
import io.tarn.api.v1.ChangeMachineFlavorRequest;
import io.tarn.api.v1.GetMachineRequest;
import io.tarn.api.v1.JoinToken;
import io.tarn.api.v1.ListMachinesRequest;
import io.tarn.api.v1.ListMachinesResponse;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.RetireMachineRequest;
import io.tarn.api.v1.ReturnMachineRequest;
import io.tarn.api.v1.RevokeMachineCredentialRequest;
import io.tarn.api.v1.RotateMachineCredentialRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.options.Consent;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "machine",
        description = "Keep the inventory of machines.",
        subcommands = {SimulateCommand.class, JoinCommand.class})
public final class MachineCommand {
    private static final String MACHINE = "The machine's name or id.";

    private final Session session;

    public MachineCommand(Session session) {
        this.session = session;
    }

    static final class States extends Converters.Choice<Machine.State> {
        States() {
            super(Machine.State.class);
        }
    }

    @Command(name = "list", description = "List machines.")
    void list(
            @Option(
                            names = "--state",
                            paramLabel = "STATE",
                            converter = States.class,
                            description = "Only pending, spare, in-pool, quarantined or retired.")
                    Machine.@Nullable State state,
            @Option(names = "--flavor", paramLabel = "FLAVOR", defaultValue = "", description = "Only this flavor.")
                    String flavor,
            @Mixin Listing listing) {
        ListMachinesRequest request = ListMachinesRequest.newBuilder()
                .setState(requireNonNullElse(state, Machine.State.STATE_UNSPECIFIED))
                .setFlavor(flavor)
                .build();
        ListMachinesResponse reply =
                session.api().list(MachineServiceGrpc.getListMachinesMethod(), request, listing.limit());
        listing.print(
                session.shell(),
                reply,
                "machines",
                reply.getMachinesList(),
                MachineViews.table(reply.getMachinesList()));
    }

    @Command(name = "show", aliases = "get", description = "Show a machine.")
    void show(@Parameters(paramLabel = "MACHINE", description = MACHINE) String name, @Mixin Output output) {
        Machine machine = session.api()
                .read(
                        MachineServiceGrpc.getGetMachineMethod(),
                        GetMachineRequest.newBuilder().setMachine(name).build());
        output.print(session.shell(), machine, MachineViews.details(machine));
    }

    @Command(name = "approve", description = "Let a pending machine fill seats.")
    void approve(
            @Parameters(paramLabel = "MACHINE", description = MACHINE) String name,
            @Option(
                            names = "--flavor",
                            paramLabel = "FLAVOR",
                            defaultValue = "",
                            description = "In place of the flavor that it got when it enrolled.")
                    String flavor,
            @Mixin Output output) {
        ApproveMachineRequest request = ApproveMachineRequest.newBuilder()
                .setMachine(name)
                .setFlavor(flavor)
                .build();
        Machine machine = session.api().change(MachineServiceGrpc.getApproveMachineMethod(), request);
        output.print(
                session.shell(),
                machine,
                "Approved machine " + machine.getName() + ", of flavor " + machine.getFlavor() + ".");
    }

    @Command(
            name = "return",
            description = "Make a quarantined or retired machine spare, with the accelerators that it has now.")
    void giveBack(@Parameters(paramLabel = "MACHINE", description = MACHINE) String name, @Mixin Output output) {
        ReturnMachineRequest request =
                ReturnMachineRequest.newBuilder().setMachine(name).build();
        Machine machine = session.api().change(MachineServiceGrpc.getReturnMachineMethod(), request);
        output.print(
                session.shell(),
                machine,
                "Returned machine " + machine.getName() + ". It is " + machine.getState() + ".");
        if (!output.isJson()) {
            machine.getFaultsList()
                    .forEach(
                            fault -> session.shell().tell("It fills no seat until this clears: " + fault.getMessage()));
        }
    }

    @Command(name = "retire", description = "Keep a machine that is in no pool from being given to one.")
    void retire(
            @Parameters(paramLabel = "MACHINE", description = MACHINE) String name,
            @Option(
                            names = {"-m", "--comment"},
                            paramLabel = "TEXT",
                            defaultValue = "",
                            description = "Why.")
                    String comment,
            @Mixin Output output) {
        RetireMachineRequest request = RetireMachineRequest.newBuilder()
                .setMachine(name)
                .setComment(comment)
                .build();
        Machine machine = session.api().change(MachineServiceGrpc.getRetireMachineMethod(), request);
        output.print(session.shell(), machine, "Retired machine " + machine.getName() + ".");
    }

    @Command(name = "change-flavor", description = "Give a machine that is in no pool another flavor.")
    void changeFlavor(
            @Parameters(index = "0", paramLabel = "MACHINE", description = MACHINE) String name,
            @Parameters(index = "1", paramLabel = "FLAVOR", description = "Its new flavor.") String flavor,
            @Mixin Output output) {
        ChangeMachineFlavorRequest request = ChangeMachineFlavorRequest.newBuilder()
                .setMachine(name)
                .setFlavor(flavor)
                .build();
        Machine machine = session.api().change(MachineServiceGrpc.getChangeMachineFlavorMethod(), request);
        output.print(
                session.shell(),
                machine,
                "Machine " + machine.getName() + " is now of flavor " + machine.getFlavor() + ".");
    }

    @Command(
            name = "join-token",
            description = "Print a secret with which agents enrol.",
            footer = {
                "%nExample:",
                "  (umask 077; tarn machine join-token --approve > token)",
                "  tarn agent --address http://127.0.0.1:8080 --join-token-file token"
            })
    void joinToken(@Mixin JoinOptions options, @Mixin Output output) {
        JoinToken token = options.create(session.api());
        output.print(session.shell(), token, token.getToken());
    }

    @Command(name = "rotate-credential", description = "Have a machine's agent replace its credential now.")
    void rotateCredential(
            @Parameters(paramLabel = "MACHINE", description = MACHINE) String name, @Mixin Output output) {
        RotateMachineCredentialRequest request =
                RotateMachineCredentialRequest.newBuilder().setMachine(name).build();
        Machine machine = session.api().change(MachineServiceGrpc.getRotateMachineCredentialMethod(), request);
        output.print(
                session.shell(),
                machine,
                "Asked machine %s for a new credential. 'tarn machine show' says when it has one."
                        .formatted(machine.getName()));
    }

    @Command(
            name = "revoke-credential",
            description = "End a machine's session, and refuse its credential from now on.")
    void revokeCredential(
            @Parameters(paramLabel = "MACHINE", description = MACHINE) String name,
            @Mixin Consent consent,
            @Mixin Output output) {
        Machine machine = session.api()
                .read(
                        MachineServiceGrpc.getGetMachineMethod(),
                        GetMachineRequest.newBuilder().setMachine(name).build());
        if (Agent.machineId(session.home().localAgent()).equals(Optional.of(machine.getId()))) {
            throw new Failure("Machine " + machine.getName() + " is the one that 'tarn up' runs, and the next"
                    + " 'tarn up' would let it in again. Use 'tarn machine rotate-credential'.");
        }
        consent.require(session.shell(), "Shut out machine " + machine.getName() + "? Its jobs will count as lost.");
        Machine revoked = session.api()
                .change(
                        MachineServiceGrpc.getRevokeMachineCredentialMethod(),
                        RevokeMachineCredentialRequest.newBuilder()
                                .setMachine(machine.getId())
                                .build());
        output.print(session.shell(), revoked, "Revoked the credential of machine " + revoked.getName() + ".");
    }
}
