package io.tarn.cli.machines;

import io.tarn.agent.session.Trust;
import io.tarn.api.v1.JoinToken;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Outward;
import io.tarn.cli.api.Pins;
import io.tarn.cli.output.Cells;
import io.tarn.contracts.AgentCredentials;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "join-command",
        description = "Print one line that, run on another host, enrols it and pins this installation's certificate.",
        footer = {"%nExample:", "  tarn machine join-command --approve"})
public final class JoinCommand implements Runnable {
    private final Session session;

    @Mixin
    private JoinOptions options = new JoinOptions();

    @Option(names = "--no-pin", description = "Leave the certificate to the authorities that the host's Java trusts.")
    private boolean noPin;

    public JoinCommand(Session session) {
        this.session = session;
    }

    @Override
    public void run() {
        Address address = Outward.address(session)
                .orElseThrow(() -> new Failure("Tarn at " + session.api().address()
                        + " is not encrypted, so no other host is sent there."
                        + " Start it with 'tarn up --listen HOST', or sign in at its https:// address."));
        Trust trust = noPin ? Trust.SYSTEM : new Pins(session.shell()).of(address);
        JoinToken token = options.create(session.api());
        // The token is in the environment, which other users of the host cannot read.
        session.shell()
                .print("TARN_JOIN_TOKEN=" + Outward.quoted(token.getToken()) + " tarn agent "
                        + Outward.options(address, trust));
        session.shell()
                .tell("Run it as root on the host. Until %s anyone who has it can do the same, so keep it secret."
                        .formatted(Cells.time(token.getExpireTime())));
        session.shell()
                .tell(
                        token.getToken().startsWith(AgentCredentials.REJOIN_TOKEN_PREFIX)
                                ? "Add the options that its agent had, or it will not find the jobs that it left running."
                                        + " Where the agent is a service, put the token in /etc/tarn/agent.env instead."
                                : "It runs in the foreground. For a service, put its values in /etc/tarn/agent.env instead:"
                                        + " see docs/reference/installing.md.");
    }
}
