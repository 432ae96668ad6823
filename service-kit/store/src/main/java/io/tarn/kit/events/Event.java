package io.tarn.kit.events;

import static java.util.stream.Collectors.groupingBy;

import com.google.protobuf.Message;
import io.tarn.kit.api.Trace;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A fact, as one service tells it to others.
 *
 * @param id the same on every delivery
 * @param key what it is ordered with: usually a pool's id
 * @param time when it happened
 */
public record Event<T extends Message>(String id, String key, Instant time, Trace trace, T payload) {
    public static <T extends Message> Event<T> of(String key, T payload, Trace trace, Instant time) {
        return new Event<>(UUID.randomUUID().toString(), key, time, trace, payload);
    }

    /** Those of a batch's events that are of one type, in their order. */
    public static <T extends Message> List<Event<T>> select(List<Event<?>> events, Class<T> type) {
        return events.stream()
                .filter(event -> type.isInstance(event.payload))
                .map(event -> new Event<>(event.id, event.key, event.time, event.trace, type.cast(event.payload)))
                .toList();
    }

    /** A batch's events by key. Keys are sorted, so that transactions which lock them in turn cannot deadlock. */
    public static Map<String, List<Event<?>>> byKey(List<Event<?>> events) {
        return events.stream().collect(groupingBy(Event::key, TreeMap::new, Collectors.toList()));
    }
}
