package io.tarn.pool.flavors;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The names of what a reset can install. Each becomes an argument of the operator's program, so none may read as an option. */
@Rule
final class OperatingSystems {
    private static final int MOST = 20;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{Nd}][^\\p{C}\\p{Zl}\\p{Zp}]{0,99}");

    private OperatingSystems() {}

    static List<String> checked(List<String> names) {
        if (names.size() > MOST) {
            throw Refusal.overLimit("operating systems a flavor", MOST);
        }
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!NAME.matcher(name).matches()) {
                throw Refusal.invalid(
                        "operatingSystems",
                        "must each be 1 to 100 printable characters that start with a letter or digit, unlike "
                                + Refusal.quote(name) + ".");
            }
            if (!seen.add(name)) {
                throw Refusal.invalid("operatingSystems", "names " + Refusal.quote(name) + " twice.");
            }
        }
        return names;
    }
}
