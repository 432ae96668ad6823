package io.tarn.cli.api;

import io.tarn.agent.session.Trust;
import io.tarn.cli.Session;
import io.tarn.local.listening.Listening;
import java.util.Optional;

/** How another machine reaches the installation that a command works with, which it may itself reach on loopback. */
public final class Outward {
    private Outward() {}

    /** Empty where it is not encrypted. */
    public static Optional<Address> address(Session session) {
        Address inUse = session.api().address();
        return inUse.secure()
                ? Optional.of(inUse)
                : Listening.read(session.home())
                        .filter(listening -> session.signIns().isLocal(inUse))
                        .map(listening -> Address.parse(listening.url()));
    }

    /** The options that name it, for a line that is pasted into a shell. */
    public static String options(Address address, Trust trust) {
        return "--address " + quoted(address.toString()) + (trust.isPinned() ? " --pin " + trust : "");
    }

    public static String quoted(String word) {
        return word.matches("[\\w.:/-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
