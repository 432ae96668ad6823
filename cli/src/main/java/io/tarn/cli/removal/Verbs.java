package io.tarn.cli.removal;

import io.tarn.api.v1.RemovalVerb;
import io.tarn.cli.Failure;
import java.util.Locale;

/** The three verbs in sentences. */
final class Verbs {
    private Verbs() {}

    /** "Delete". */
    static String name(RemovalVerb verb) {
        return switch (verb) {
            case DELETE -> "Delete";
            case UNSUBSCRIBE -> "Unsubscribe";
            case RELEASE -> "Release";
            default -> throw unknown();
        };
    }

    /** "Would delete". */
    static String conditional(RemovalVerb verb) {
        return "Would " + name(verb).toLowerCase(Locale.ROOT);
    }

    /** "Deleting". */
    static String progressive(RemovalVerb verb) {
        return name(verb).replaceFirst("e$", "ing");
    }

    static Failure unknown() {
        return new Failure("The installation names no removal verb that this command knows. Are they of one version?");
    }
}
