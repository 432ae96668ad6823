package io.tarn.cli.signin;

import io.tarn.agent.session.Trust;
import io.tarn.api.v1.GetIdentityRequest;
import io.tarn.api.v1.GetSignInRequest;
import io.tarn.api.v1.Identity;
import io.tarn.api.v1.IdentityServiceGrpc;
import io.tarn.api.v1.ListProjectsRequest;
import io.tarn.api.v1.Project;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Api;
import io.tarn.cli.api.Caller;
import io.tarn.cli.api.Pins;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "login", description = "Sign in, with a browser on any machine.")
public final class LoginCommand implements Runnable {
    private final Session session;

    @Option(names = "--address", paramLabel = "URL", description = "The installation; by default the one last used.")
    private @Nullable String address;

    @Option(
            names = "--pin",
            paramLabel = "PIN",
            description = "Trust its certificate by this, as 'tarn up' prints it. It is remembered; 'none' forgets it.")
    private @Nullable String pin;

    @Option(names = "--local", description = "Be the local installation's platform-admin again, as after 'tarn up'.")
    private boolean local;

    public LoginCommand(Session session) {
        this.session = session;
    }

    @Override
    public void run() {
        if (local && (address != null || pin != null)) {
            throw Failure.usage("Give --local or " + (address != null ? "--address" : "--pin") + ", not both.");
        }
        SignIns signIns = session.signIns();
        SignIn signIn = local ? signIns.requireLocal() : byDeviceFlow(address());
        signIns.current().write(signIn);
        try (Api api = new Api(signIns.callerOf(signIns.current(), signIn), session.shell())) {
            Identity identity =
                    api.read(IdentityServiceGrpc.getGetIdentityMethod(), GetIdentityRequest.getDefaultInstance());
            Optional<String> project = session.chosenProject().or(() -> obviousProject(api));
            project.ifPresent(signIns::useProject);
            session.shell()
                    .print("Signed in to " + signIn.address() + " as " + identity.getUser()
                            + project.map(name -> ", in project " + name + ".")
                                    .orElse(". Choose a project with 'tarn project use NAME'."));
        }
        if (session.shell().variable("TARN_TOKEN").isPresent()) {
            session.shell().tell("TARN_TOKEN is set, and commands use it until you unset it.");
        }
    }

    private Address address() {
        return Optional.ofNullable(address)
                .map(Address::parse)
                .or(session.signIns()::knownAddress)
                .orElseThrow(() -> Failure.usage(
                        "Say where to sign in with --address URL, or start a local installation with 'tarn up'."));
    }

    private SignIn byDeviceFlow(Address installation) {
        Pins pins = new Pins(session.shell());
        Trust trust =
                pin == null ? pins.of(installation) : pin.equals("none") ? Trust.SYSTEM : Pins.given(pin, installation);
        try (Api api = new Api(Caller.anonymous(installation), session.shell(), trust)) {
            var provider = api.read(IdentityServiceGrpc.getGetSignInMethod(), GetSignInRequest.getDefaultInstance());
            if (installation.secure()) {
                pins.keep(installation, trust);
            }
            return new DeviceFlow(installation, session.shell())
                    .signIn(provider.getIssuer(), provider.getDeviceClientId());
        }
    }

    private static Optional<String> obviousProject(Api api) {
        List<String> names = api
                .list(ProjectServiceGrpc.getListProjectsMethod(), ListProjectsRequest.getDefaultInstance())
                .getProjectsList()
                .stream()
                .map(Project::getName)
                .toList();
        return names.stream()
                .filter(name -> names.size() == 1 || name.equals("default"))
                .findFirst();
    }
}
