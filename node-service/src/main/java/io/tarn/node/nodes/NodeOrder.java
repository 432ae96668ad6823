package io.tarn.node.nodes;

import io.tarn.api.v1.Node;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The order of a list of nodes. Those that tie go by name, which no two share. */
@Rule
record NodeOrder(Key key, boolean descending) {
    private static final Pattern FORM = Pattern.compile("(name|cpu|memory|accelerators)(?:\\s+(asc|desc))?");

    enum Key {
        NAME,
        CPU,
        MEMORY,
        ACCELERATORS
    }

    static NodeOrder parse(String orderBy) {
        Matcher words =
                FORM.matcher(orderBy.isBlank() ? "name" : orderBy.strip().toLowerCase(Locale.ROOT));
        if (!words.matches()) {
            throw Refusal.invalid(
                    "orderBy",
                    "must be name, cpu, memory or accelerators, which ' desc' may follow, not " + Refusal.quote(orderBy)
                            + ".");
        }
        return new NodeOrder(Key.valueOf(words.group(1).toUpperCase(Locale.ROOT)), "desc".equals(words.group(2)));
    }

    /** A node's place, as a page token holds it. */
    String placeOf(Node node) {
        return switch (key) {
            case NAME -> node.getName();
            case CPU -> place(node.getCpuMillis().getAvailable(), node);
            case MEMORY -> place(node.getMemoryBytes().getAvailable(), node);
            case ACCELERATORS -> place(node.getAcceleratorMillis().getAvailable(), node);
        };
    }

    /** In order, from after a place; from the start if that is empty. */
    List<Node> sortAfter(String place, List<Node> nodes) {
        TreeMap<String, Node> sorted = new TreeMap<>(
                key == Key.NAME && descending ? Comparator.<String>reverseOrder() : Comparator.<String>naturalOrder());
        nodes.forEach(node -> sorted.put(placeOf(node), node));
        return List.copyOf((place.isEmpty() ? sorted : sorted.tailMap(place, false)).values());
    }

    private String place(long amount, Node node) {
        return String.format(Locale.ROOT, "%019d%s", descending ? Long.MAX_VALUE - amount : amount, node.getName());
    }
}
