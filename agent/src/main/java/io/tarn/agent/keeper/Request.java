package io.tarn.agent.keeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.agent.users.UnixUser;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Named values for a script's standard input. They travel as counted UTF-8, so they need no quoting, do not depend on
 * the agent's locale and show on no command line.
 */
public final class Request {
    private final List<String> words = new ArrayList<>();

    /** Null adds nothing. */
    public Request with(String name, @Nullable Object value) {
        if (value != null) {
            words.add(name);
            words.add(value.toString());
        }
        return this;
    }

    public Request withAll(String name, Collection<?> values) {
        values.forEach(value -> with(name, value));
        return this;
    }

    /** Null stays the agent's own user. */
    public Request as(@Nullable UnixUser user) {
        return user == null ? this : with("uid", user.uid()).withAll("group", user.groups());
    }

    public void writeTo(OutputStream input) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (String word : words) {
            writeCounted(body, word.getBytes(UTF_8));
        }
        writeCounted(input, body.toByteArray());
        input.flush();
    }

    private static void writeCounted(OutputStream output, byte[] bytes) throws IOException {
        new DataOutputStream(output).writeInt(bytes.length);
        output.write(bytes);
    }
}
