package io.tarn.kit.rules;

import io.tarn.contracts.Refusal;
import java.util.regex.Pattern;

/** A secret's name is its variable's too. */
@Rule
public final class SecretNames {
    private static final Pattern NAME = Pattern.compile("(?!TARN_)[A-Za-z_][A-Za-z0-9_]{0,79}");

    private SecretNames() {}

    public static void check(String field, String name) {
        if (!NAME.matcher(name).matches()) {
            throw Refusal.invalid(
                    field,
                    "must be a variable's name, such as HF_TOKEN: at most 80 letters, digits and underscores,"
                            + " starting with neither a digit nor TARN_.");
        }
    }
}
