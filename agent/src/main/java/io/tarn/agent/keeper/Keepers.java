package io.tarn.agent.keeper;

import io.tarn.agent.AgentException;
import io.tarn.agent.host.Programs;
import io.tarn.agent.journal.Journal;

/** Tells which runs' keepers are alive, with or without an agent. */
public final class Keepers {
    /** A keeper holds a flock on its run's entry, which a JVM cannot see. */
    private static final String COUNT_LOCKED = """
            use Fcntl ':flock';
            chdir shift and opendir my $all, '.' or exit 1;
            print scalar grep { my $entry; -f and open $entry, '<', $_ and !flock $entry, LOCK_SH | LOCK_NB } readdir $all""";

    private Keepers() {}

    public static int countLiving(Journal journal) {
        return Programs.output(
                        "perl", "-e", COUNT_LOCKED, journal.activeFolder().toString())
                .map(Integer::parseInt)
                .orElseThrow(() -> new AgentException(journal.activeFolder() + " cannot be read."));
    }
}
