package io.tarn.agent.identity;

import com.google.common.base.Splitter;
import io.tarn.agent.AgentException;
import io.tarn.agent.host.Disk;
import io.tarn.contracts.AgentCredentials;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * Who a machine is.
 *
 * @param tag not secret: keeps this identity's run folders apart from any other's on the host
 * @param formerCredentials the latest first. Tarn may still know the machine by one: it has yet to hear of a rotation,
 *     or was restored from a backup
 * @param machineId empty until it has enrolled
 */
public record Identity(String tag, String credential, List<String> formerCredentials, String machineId) {
    public static final String FILE = "identity";

    /** Of the whole state folder's format. */
    private static final String VERSION = "1";

    private static final SecureRandom RANDOM = new SecureRandom();

    public static Identity create() {
        return new Identity(randomHex(5), randomHex(32), List.of(), "");
    }

    public static Optional<Identity> load(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        Properties values = new Properties();
        try (Reader text = Files.newBufferedReader(file)) {
            values.load(text);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
        Identity identity = new Identity(
                values.getProperty("tag", ""),
                values.getProperty("credential", ""),
                Splitter.on(',').omitEmptyStrings().splitToList(values.getProperty("former", "")),
                values.getProperty("machine", ""));
        if (!VERSION.equals(values.getProperty("version"))
                || !identity.tag.matches("\\p{XDigit}+")
                || identity.credential.isEmpty()) {
            throw new AgentException(file + " is damaged, or was written by a newer agent. Delete it to enrol afresh.");
        }
        return Optional.of(identity);
    }

    public void save(Path folder) throws IOException {
        Disk.replace(
                folder.resolve(FILE),
                "version=%s\ntag=%s\ncredential=%s\nformer=%s\nmachine=%s\n"
                        .formatted(VERSION, tag, credential, String.join(",", formerCredentials), machineId));
    }

    public boolean isEnrolled() {
        return !machineId.isEmpty();
    }

    public Identity enrolledAs(String id) {
        return new Identity(tag, credential, formerCredentials, id);
    }

    public Identity rotated() {
        List<String> former = Stream.concat(Stream.of(credential), formerCredentials.stream())
                .limit(AgentCredentials.MOST_FORMER)
                .toList();
        return new Identity(tag, randomHex(32), former, machineId);
    }

    @Override
    public String toString() {
        return "Identity[" + tag + "]";
    }

    private static String randomHex(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
