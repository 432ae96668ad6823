package io.tarn.cli.api;

import io.tarn.agent.session.Trust;
import io.tarn.cli.Failure;
import io.tarn.cli.Shell;
import io.tarn.local.home.PrivateFiles;
import java.nio.file.Path;
import java.util.Optional;

/** The pins by which this home knows installations, each kept for one address. */
public record Pins(Shell shell) {
    /** For the installation that a command works with: TARN_PIN, or else what is kept. */
    public Trust of(Address installation) {
        return shell.variable("TARN_PIN")
                .filter(pin -> installation.secure())
                .map(Trust::parse)
                .orElseGet(() -> kept(installation));
    }

    /** What {@code --pin} says of the installation. */
    public static Trust given(String pin, Address installation) {
        if (!installation.secure()) {
            throw Failure.usage("A pin is for an https:// address, and " + installation + " is not encrypted.");
        }
        return Trust.parse(pin);
    }

    public Trust kept(Address address) {
        Optional<String> text = address.secure() ? PrivateFiles.read(file(address)) : Optional.empty();
        return text.map(Trust::parse).orElse(Trust.SYSTEM);
    }

    public void keep(Address address, Trust trust) {
        if (trust.isPinned()) {
            PrivateFiles.write(file(address), trust + "\n");
        } else {
            PrivateFiles.delete(file(address));
        }
    }

    private Path file(Address address) {
        return shell.home().root().resolve("pins").resolve(address.fileName());
    }
}
