package io.tarn.agent.users;

import io.tarn.agent.AgentException;
import io.tarn.agent.UidRange;
import io.tarn.agent.host.Programs;
import io.tarn.agent.v1.RunSpec;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Chooses the Unix user for each person's jobs. For use by one thread. */
public final class JobUsers {
    /** Shared by many services of a host, and by the PostgreSQL of an installation that root has started. */
    private static final int NOBODY = 65534;

    private final boolean root = Programs.isRoot();
    private final Map<String, UnixUser> mapped = new HashMap<>();
    private final Map<String, UnixUser> allotted = new HashMap<>();
    private final UidRange range;
    private final UidRegistry registry;

    /**
     * @param accounts Unix user names, by the Tarn user's name or id
     * @param hostFolder shared by all the root agents of the host
     */
    public JobUsers(Map<String, String> accounts, UidRange range, Path hostFolder) {
        if (!root && !accounts.isEmpty()) {
            throw new AgentException("Only an agent that runs as root can run jobs as other Unix users.");
        }
        accounts.forEach((person, account) -> mapped.put(person, lookUp(account)));
        this.range = range;
        this.registry = new UidRegistry(hostFolder, id -> id == NOBODY || hasAccount(id));
    }

    /** Whether every job runs as the agent's own user. */
    public boolean isSingleUser() {
        return !root;
    }

    /** Empty on a single-user machine. */
    public Optional<UnixUser> of(RunSpec run) throws IOException {
        if (!root) {
            return Optional.empty();
        }
        if (run.getUserId().isEmpty()) {
            throw new AgentException("The run names no user.");
        }
        UnixUser user = mapped.getOrDefault(run.getUserId(), mapped.get(run.getUser()));
        if (user == null) {
            user = allotted.get(run.getUserId());
        }
        if (user == null) {
            int uid = registry.uidOf(run.getUserId(), range);
            user = new UnixUser("tarn-" + uid, uid, List.of(uid));
            allotted.put(run.getUserId(), user);
        }
        return Optional.of(user);
    }

    /** An allotted number is the job's group too, so no group may have it either. Perl asks the host's directory. */
    private static boolean hasAccount(int id) {
        return Programs.output("perl", "-e", "exit !(getpwuid $ARGV[0] or getgrgid $ARGV[0])", Integer.toString(id))
                .isPresent();
    }

    private static UnixUser lookUp(String account) {
        int uid = ids("-u", account).get(0);
        if (uid == 0) {
            throw new AgentException("Jobs cannot run as " + Refusal.quote(account) + ", which is root.");
        }
        if (uid == NOBODY) {
            throw new AgentException("Jobs cannot run as " + Refusal.quote(account) + ", whose uid " + NOBODY
                    + " is shared with other services, such as Tarn's PostgreSQL.");
        }
        return new UnixUser(account, uid, ids("-G", account));
    }

    private static List<Integer> ids(String option, String account) {
        String numbers = Programs.output("id", option, "--", account)
                .orElseThrow(() -> new AgentException("This host has no Unix user " + Refusal.quote(account) + "."));
        return Arrays.stream(numbers.split(" ", -1)).map(Integer::valueOf).toList();
    }
}
