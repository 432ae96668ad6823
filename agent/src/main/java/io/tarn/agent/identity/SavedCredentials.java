package io.tarn.agent.identity;

import io.tarn.agent.session.Credentials;
import io.tarn.agent.v1.Hello;
import java.io.IOException;
import java.nio.file.Path;

/** The credentials in a state folder. A new one is on disk, beside those before it, before Tarn hears of it. */
public final class SavedCredentials implements Credentials {
    private final Path state;
    private Identity identity;

    public SavedCredentials(Path state, Identity identity) {
        this.state = state;
        this.identity = identity;
    }

    @Override
    public Hello.Builder present(Hello.Builder hello) {
        return hello.setCredential(identity.credential())
                .addAllFormerCredentials(identity.formerCredentials())
                .addAbilities(Hello.Ability.ROTATION);
    }

    @Override
    public void rotate() throws IOException {
        Identity next = identity.rotated();
        next.save(state);
        identity = next;
    }
}
