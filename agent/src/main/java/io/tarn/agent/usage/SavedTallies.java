package io.tarn.agent.usage;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps tallies across the agent's restarts, in one file that is replaced whole. It is not synced: a power cut ends the
 * runs too.
 */
final class SavedTallies {
    private static final Gson JSON = new Gson();

    private final Path file;

    record Contents(Map<String, Tally> runs) {}

    SavedTallies(Path file) {
        this.file = file;
    }

    /** By run id. Empty if the file is missing or damaged. */
    Map<String, Tally> load() {
        try {
            return Optional.ofNullable(JSON.fromJson(Files.readString(file), Contents.class))
                    .map(Contents::runs)
                    .orElse(Map.of());
        } catch (IOException | JsonParseException e) {
            return Map.of();
        }
    }

    void save(Map<String, Tally> tallies) throws IOException {
        Path draft = Files.writeString(file.resolveSibling("usage.draft"), JSON.toJson(new Contents(tallies)));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
