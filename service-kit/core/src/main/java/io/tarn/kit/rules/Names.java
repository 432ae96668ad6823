package io.tarn.kit.rules;

import io.tarn.contracts.Refusal;
import java.util.regex.Pattern;

/** The forms of names that people choose. Each check returns the name or throws a {@link Refusal}. */
@Rule
public final class Names {
    private static final Pattern LABEL = Pattern.compile("[a-z]([a-z0-9-]*[a-z0-9])?");
    private static final Pattern FLAVOR = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?");

    private Names() {}

    public static String label(String field, String name, int shortest, int longest) {
        if (name.length() < shortest
                || name.length() > longest
                || !LABEL.matcher(name).matches()) {
            throw Refusal.invalid(
                    field,
                    "must be %d to %d lowercase letters, digits and hyphens, start with a letter and not end in a hyphen; %s is not."
                            .formatted(shortest, longest, Refusal.quote(name)));
        }
        return name;
    }

    public static String flavor(String field, String name) {
        if (!FLAVOR.matcher(name).matches()) {
            throw Refusal.invalid(
                    field,
                    "must be 1 to 63 lowercase letters, digits, dots and hyphens, and start and end with a letter or digit; %s is not."
                            .formatted(Refusal.quote(name)));
        }
        return name;
    }
}
