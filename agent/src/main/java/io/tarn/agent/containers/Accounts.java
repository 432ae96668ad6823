package io.tarn.agent.containers;

import static java.util.stream.Collectors.joining;

import io.tarn.agent.users.UnixUser;
import java.nio.file.Path;

/**
 * A container's /etc/passwd and /etc/group. They hide the image's, in which an engine looks even a number up as a name:
 * a group called "40000" could otherwise give the job any group of the host.
 */
final class Accounts {
    private Accounts() {}

    static String users(UnixUser user, Path home) {
        return "root:x:0:0::/root:/bin/sh\n" + user.name() + ":x:" + user.uid() + ":"
                + user.groups().get(0) + "::" + home + ":/bin/sh\n";
    }

    static String groups(UnixUser user) {
        return user.groups().stream()
                .map(group -> "tarn-" + group + ":x:" + group + ":\n")
                .collect(joining("", "root:x:0:\n", ""));
    }
}
