package io.tarn.agent.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Tells a host from a clone of its disk, and a state folder from a copy of it. */
public final class Fingerprint {
    private Fingerprint() {}

    public static String of(Path stateFolder, List<Path> hostIds) throws IOException {
        // A URI spells the path's bytes the same in every locale.
        StringBuilder facts = new StringBuilder(stateFolder.toRealPath().toUri().toString());
        for (Path id : hostIds) {
            facts.append('\n')
                    .append(Files.isReadable(id) ? Files.readString(id).strip() : "");
        }
        return UUID.nameUUIDFromBytes(facts.toString().getBytes(UTF_8)).toString();
    }
}
