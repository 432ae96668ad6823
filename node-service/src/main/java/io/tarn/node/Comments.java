package io.tarn.node;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;

/** What operators write on nodes and machines. */
@Rule
public final class Comments {
    private static final int LONGEST = 1_000;

    private Comments() {}

    public static String checked(String comment) {
        if (comment.codePointCount(0, comment.length()) > LONGEST) {
            throw Refusal.overLimit("characters in a comment", LONGEST);
        }
        return comment.strip();
    }
}
