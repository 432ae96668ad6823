package io.tarn.examples.billing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** Hands on one project's events once each and in order, however the topic repeats them or has lost them. */
final class Sequencer {
    private final LongFunction<List<JsonNode>> pageAfter;
    private final Consumer<JsonNode> reader;
    private long last;
    private long repeats;
    private long fetched;

    /** @param pageAfter some of the events that follow a sequence number, from the API; none if there are no more */
    Sequencer(LongFunction<List<JsonNode>> pageAfter, Consumer<JsonNode> reader) {
        this.pageAfter = pageAfter;
        this.reader = reader;
    }

    /** Takes an event from the topic. */
    void accept(JsonNode event) {
        long sequence = sequenceOf(event);
        if (sequence <= last) {
            repeats++;
            return;
        }
        fetchBefore(sequence);
        handOn(event);
    }

    /** A gap at the end has no later event to show it, so only the API can. */
    void catchUp() {
        fetchBefore(Long.MAX_VALUE);
    }

    private void fetchBefore(long end) {
        while (last + 1 < end) {
            List<JsonNode> missing = pageAfter.apply(last).stream()
                    .filter(event -> sequenceOf(event) < end)
                    .toList();
            if (missing.isEmpty()) {
                return;
            }
            missing.forEach(this::handOn);
            fetched += missing.size();
        }
    }

    private void handOn(JsonNode event) {
        boolean restored = event.path("type").asText().equals("RESTORED");
        if (restored ? keptSequence(event) > last : sequenceOf(event) != last + 1) {
            throw new IllegalStateException("Event " + (last + 1) + " is neither on the topic nor in the API.");
        }
        reader.accept(event);
        last = sequenceOf(event);
    }

    /** Of a RESTORED event: the last one before it that still counts. */
    static long keptSequence(JsonNode event) {
        return event.at("/restore/keptSequence").asLong(0);
    }

    /** A 64-bit number is a string in the JSON. */
    static long sequenceOf(JsonNode event) {
        return Long.parseLong(event.path("sequence").asText());
    }

    long last() {
        return last;
    }

    long repeats() {
        return repeats;
    }

    long fetched() {
        return fetched;
    }
}
