package io.tarn.agent.session;

import io.tarn.agent.v1.Hello;
import java.io.IOException;

/** What a {@link Session} proves its machine with. Called on the session's loop. */
public interface Credentials {
    Hello.Builder present(Hello.Builder hello);

    /** Makes a new credential. If that cannot be saved, nothing changes. */
    void rotate() throws IOException;

    /** Its greeting does not offer to rotate, so it is never asked to. */
    record Fixed(String credential) implements Credentials {
        @Override
        public Hello.Builder present(Hello.Builder hello) {
            return hello.setCredential(credential);
        }

        @Override
        public void rotate() throws IOException {
            throw new IOException("this machine keeps the credential that it enrolled with");
        }

        @Override
        public String toString() {
            return "a fixed credential";
        }
    }
}
