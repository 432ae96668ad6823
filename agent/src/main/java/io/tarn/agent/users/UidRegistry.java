package io.tarn.agent.users;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tarn.agent.AgentException;
import io.tarn.agent.UidRange;
import io.tarn.agent.host.Disk;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/** The uids allotted on this host. All of its agents share the one file, and a uid is never given out again. */
final class UidRegistry {
    private static final String HEADER = "version 1";

    private final Path folder;
    private final IntPredicate hasAccount;

    UidRegistry(Path folder, IntPredicate hasAccount) {
        this.folder = folder;
        this.hasAccount = hasAccount;
    }

    int uidOf(String userId, UidRange range) throws IOException {
        Disk.createFolders(folder, Disk.READABLE);
        Path lockFile =
                Disk.createFolders(folder.resolve("users"), Disk.PRIVATE).resolve("lock");
        // A file lock keeps out other processes, but not other threads.
        synchronized (UidRegistry.class) {
            try (FileChannel lock = FileChannel.open(lockFile, CREATE, WRITE)) {
                lock.lock();
                return findOrAllot(lockFile.resolveSibling("uids"), URLEncoder.encode(userId, UTF_8), range);
            }
        }
    }

    private int findOrAllot(Path file, String person, UidRange range) throws IOException {
        List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of(HEADER);
        Map<String, Integer> uids = parse(file, lines);
        Integer known = uids.get(person);
        if (known != null) {
            return known;
        }
        Set<Integer> taken = new HashSet<>(uids.values());
        for (int uid = range.first(); uid <= range.last(); uid++) {
            if (!taken.contains(uid) && !hasAccount.test(uid)) {
                Disk.replace(file, String.join("\n", lines) + "\n" + uid + " " + person + "\n");
                return uid;
            }
        }
        throw new AgentException("This machine has no uid left in its range " + range + " for another person.");
    }

    private static Map<String, Integer> parse(Path file, List<String> lines) {
        if (lines.isEmpty() || !lines.get(0).strip().equals(HEADER)) {
            throw new AgentException(file + " is damaged, or was written by a newer agent.");
        }
        Map<String, Integer> uids = new HashMap<>();
        for (int index = 1; index < lines.size(); index++) {
            String line = lines.get(index).strip();
            if (line.matches("[1-9]\\d{0,8}\\s+\\S+")) {
                String[] words = line.split("\\s+", 2);
                uids.put(words[1], Integer.valueOf(words[0]));
            } else if (!line.isEmpty()) {
                throw new AgentException("Line " + (index + 1) + " of " + file + " is not a uid and a user's id.");
            }
        }
        return uids;
    }
}
