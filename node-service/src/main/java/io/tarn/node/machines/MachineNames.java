package io.tarn.node.machines;

import io.tarn.kit.rules.Rule;
import java.util.Locale;
import java.util.Set;

/** A machine is named after its host, in a form that is safe in a URL and a table. */
@Rule
final class MachineNames {
    private static final int LONGEST = 56;

    private MachineNames() {}

    static String from(String hostName) {
        String plain = hostName.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9.]+", "-");
        String name = plain.substring(0, Math.min(plain.length(), LONGEST)).replaceAll("^[.-]+|[.-]+$", "");
        return name.isEmpty() ? "machine" : name;
    }

    static String unused(String name, Set<String> taken) {
        String candidate = name;
        for (int number = 2; taken.contains(candidate); number++) {
            candidate = name + "-" + number;
        }
        return candidate;
    }
}
