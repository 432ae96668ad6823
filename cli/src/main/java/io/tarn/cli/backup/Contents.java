package io.tarn.cli.backup;

import io.tarn.agent.identity.Enrolment;
import io.tarn.local.home.Layout;
import io.tarn.local.servers.Kafka;
import io.tarn.local.servers.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What of a home goes into a backup: all but what the next start makes again, and jobs' own files. */
record Contents(Layout home, Optional<Path> jobsFolder) {
    /** A disk of its own comes with this folder, which only root can read. */
    static boolean isTheDisksOwn(Path folder) {
        return folder.endsWith("lost+found");
    }

    boolean hasFolder(Path folder) {
        if (List.of(home.programs(), home.run(), home.logs()).contains(folder)
                || isTheDisksOwn(folder)
                || jobsFolder.filter(folder::equals).isPresent()) {
            return false;
        }
        if (!folder.startsWith(home.agents())) {
            return true;
        }
        // Of an agent, its identities, which for a cluster are under nodes/.
        // The local one is at rest, and so its journal can be read too.
        int depth = folder.getNameCount() - home.agents().getNameCount();
        return depth <= 1
                || folder.startsWith(home.localAgent().resolve(Enrolment.JOURNAL))
                || (depth == 2 && String.valueOf(folder.getFileName()).startsWith("set-aside-"))
                || (depth <= 3
                        && folder.getName(home.agents().getNameCount() + 1).endsWith("nodes"));
    }

    /** The servers whose data is not in the home, as they are existing ones. */
    static List<String> elsewhere(Layout home) {
        return Stream.of(
                        Map.entry("PostgreSQL", home.data(Postgres.NAME)),
                        Map.entry("Kafka", home.data(Kafka.NAME)),
                        Map.entry("Keycloak", home.secretFile("keycloak-master-password")))
                .filter(server -> !Files.exists(server.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
