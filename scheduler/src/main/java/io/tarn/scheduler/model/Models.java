package io.tarn.scheduler.model;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Matches accelerator models by their words, in any letter case: "a100" and "A100 80GB" match "NVIDIA A100-SXM4-80GB",
 * "rtx4090" matches "GeForce RTX 4090", and "a10" matches neither.
 */
public final class Models {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");

    private Models() {}

    public static boolean matches(String asked, String model) {
        List<String> wanted = words(asked);
        List<String> offered = words(model);
        return !wanted.isEmpty()
                && (wanted.stream().allMatch(word -> spells(word, offered))
                        || spells(String.join("", wanted), offered));
    }

    /** Whether some neighbouring words, written together, are this one. */
    private static boolean spells(String word, List<String> words) {
        for (int first = 0; first < words.size(); first++) {
            int spelt = 0;
            for (int next = first; next < words.size() && word.startsWith(words.get(next), spelt); next++) {
                spelt += words.get(next).length();
                if (spelt == word.length()) {
                    return true;
                }
            }
        }
        return false;
    }

    private static List<String> words(String text) {
        return Arrays.stream(BETWEEN_WORDS.split(text.toLowerCase(Locale.ROOT), -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
