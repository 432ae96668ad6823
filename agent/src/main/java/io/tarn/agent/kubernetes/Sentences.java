package io.tarn.agent.kubernetes;

import org.jspecify.annotations.Nullable;

/** Puts Kubernetes' words, any of which may be missing, into Tarn's sentences. */
final class Sentences {
    private Sentences() {}

    static String ended(String words) {
        String text = words.strip();
        return text.endsWith(".") ? text : text + ".";
    }

    /** Such as "It was evicted (Evicted): the node was low on memory." */
    static String explained(String start, @Nullable String reason, @Nullable String message) {
        return ended(start
                + (reason == null || reason.isBlank() ? "" : " (" + reason + ")")
                + (message == null || message.isBlank() ? "" : ": " + message));
    }
}
