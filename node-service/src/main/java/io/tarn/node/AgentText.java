package io.tarn.node;

import io.tarn.kit.rules.Rule;

/** Text that an agent or a program wrote. */
@Rule
public final class AgentText {
    private static final int LONGEST = 1_000;

    private AgentText() {}

    /** Cut to a sentence's length, and with no NUL, which PostgreSQL refuses. */
    public static String storable(String text) {
        return text.codePoints()
                .filter(character -> character != 0)
                .limit(LONGEST)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
