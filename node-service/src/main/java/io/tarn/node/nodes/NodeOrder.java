package io.tarn.node.nodes;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.Locale;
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

    int compare(Outline node, long otherRank, String otherName) {
        if (key == Key.NAME && descending) {
            return otherName.compareTo(node.name());
        }
        int byRank = Long.compare(rank(node), otherRank);
        return byRank == 0 ? node.name().compareTo(otherName) : byRank;
    }

    long rank(Outline node) {
        long amount = switch (key) {
            case NAME -> 0;
            case CPU -> node.cpuMillis();
            case MEMORY -> node.memoryBytes();
            case ACCELERATORS -> node.acceleratorMillis();
        };
        return descending ? Long.MAX_VALUE - amount : amount;
    }
}
