package io.tarn.node.provisioning;

import io.tarn.kit.rules.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The names of operating systems. */
@Rule
public final class Systems {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+(\\.\\p{N}+)*");

    private Systems() {}

    /**
     * Whether an agent's report is of the system that is wanted: it has the wanted words in their order, and a version may
     * have more parts. So "Debian GNU/Linux 12 (bookworm)" is "debian-12", and "Ubuntu 22.04.4 LTS" is "Ubuntu 22.04".
     */
    public static boolean isShownBy(String wanted, String reported) {
        List<String> left = new ArrayList<>(words(wanted));
        if (left.isEmpty()) {
            return wanted.equals(reported);
        }
        for (String word : words(reported)) {
            if (!left.isEmpty() && (word + ".").startsWith(left.get(0) + ".")) {
                left.remove(0);
            }
        }
        return left.isEmpty();
    }

    private static List<String> words(String name) {
        return WORD.matcher(name.toLowerCase(Locale.ROOT))
                .results()
                .map(word -> word.group())
                .toList();
    }
}
