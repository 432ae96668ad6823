package io.tarn.system.faults.work;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.faults.history.FinalState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Follows a pool's events from its beginning, and resumes from the last cursor whenever the stream ends. */
final class Watcher implements Client {
    private final Caller caller;
    private final String pool;
    private final Queue<JsonNode> events = new ConcurrentLinkedQueue<>();
    private String cursor = "0";
    private volatile Stream<JsonNode> stream = Stream.empty();

    Watcher(Caller caller, String pool) {
        this.caller = caller;
        this.pool = pool;
    }

    List<JsonNode> events() {
        return List.copyOf(events);
    }

    @Override
    public void act(Random random) throws InterruptedException {
        String path = caller.path(pool) + "/events:watch?" + FinalState.EVERY_CAUSE + "cursor=" + cursor;
        try (Stream<JsonNode> messages = caller.rest().events(path)) {
            stream = messages;
            messages.filter(message -> message.has("event")).forEach(message -> {
                events.add(message.path("event"));
                cursor = message.path("cursor").asText();
            });
        } catch (IOException | UncheckedIOException broken) {
            // The next turn resumes.
        }
    }

    void hangUp() {
        stream.close();
    }
}
