package io.tarn.cli.machines;

import io.tarn.agent.session.Trust;
import io.tarn.api.v1.JoinToken;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Pins;
import io.tarn.cli.output.Cells;
import io.tarn.local.listening.Listening;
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
        Address address = outwardAddress();
        Trust trust = noPin ? Trust.SYSTEM : new Pins(session.shell()).of(address);
        JoinToken token = options.create(session.api());
        // The token is in the environment, which other users of the host cannot read.
        session.shell()
                .print("TARN_JOIN_TOKEN=" + quoted(token.getToken()) + " tarn agent --address "
                        + quoted(address.toString()) + (trust.isPinned() ? " --pin " + trust : ""));
        session.shell()
                .tell("Run it as root on the host. Until %s anyone who has it can do the same, so keep it secret."
                        .formatted(Cells.time(token.getExpireTime())));
    }

    private Address outwardAddress() {
        Address inUse = session.api().address();
        if (inUse.secure()) {
            return inUse;
        }
        return Listening.read(session.home())
                .filter(listening -> session.signIns().isLocal(inUse))
                .map(listening -> Address.parse(listening.url()))
                .orElseThrow(() -> new Failure("Tarn at " + inUse + " is not encrypted, so no other host is sent there."
                        + " Start it with 'tarn up --listen HOST', or sign in at its https:// address."));
    }

    private static String quoted(String word) {
        return word.matches("[\\w.:/-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
