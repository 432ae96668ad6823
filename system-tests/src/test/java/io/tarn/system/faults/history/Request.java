package io.tarn.system.faults.history;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/**
 * A request and each call that carried it.
 *
 * @param key its idempotency key, and its trace's id
 */
public record Request(Act act, String pool, String path, String key, JsonNode body, List<Attempt> attempts) {
    public Optional<JsonNode> acknowledgement() {
        return attempts.stream()
                .filter(attempt -> attempt.status() == 200)
                .map(Attempt::reply)
                .findFirst();
    }

    public boolean acknowledged() {
        return acknowledgement().isPresent();
    }

    /** A refusal is not stored with its key, so a call that got no answer may take effect even after its repeat was refused. */
    public boolean inDoubt() {
        return !acknowledged() && !attempts.stream().allMatch(Attempt::answered);
    }

    @Override
    public String toString() {
        return act + " " + path + " with key " + key;
    }
}
