package io.tarn.cli.jobfiles;

import io.tarn.contracts.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;

/** The words of one directive's line, which keep their quotes until {@link #unquoted} takes them off. */
final class Words {
    private final int line;
    private final Deque<String> words = new ArrayDeque<>();

    Words(Directives.Line source) {
        line = source.number();
        String text = split(source.text(), character -> character == '#').get(0);
        if (endsInQuotes(text)) {
            throw new InvalidJobFile(line, "A quotation mark is not closed.");
        }
        StringBuilder list = new StringBuilder();
        for (String word :
                split(text, character -> Character.isWhitespace(character) || Character.isSpaceChar(character))) {
            if (word.startsWith("-") && !list.isEmpty()) {
                words.add(list.toString());
                list.setLength(0);
            }
            // A list may have spaces after its commas.
            list.append(word);
            if (!word.isEmpty() && !word.endsWith(",")) {
                words.add(list.toString());
                list.setLength(0);
            }
        }
        if (!list.isEmpty()) {
            words.add(list.toString());
        }
    }

    boolean hasNext() {
        return !words.isEmpty();
    }

    /** The next word, which must be an option. */
    String option() {
        String word = words.remove();
        String option = word.startsWith("-") ? word : unquoted(word);
        if (option.length() > 1 && option.startsWith("-") && !option.equals("--")) {
            return option;
        }
        boolean otherDash = Character.getType(word.charAt(0)) == Character.DASH_PUNCTUATION && word.charAt(0) != '-';
        throw new InvalidJobFile(
                line,
                Refusal.quote(word) + " is not an option"
                        + (otherDash
                                ? ": it starts with a typographic dash, where hyphens are needed."
                                : ". Quote a value that has spaces, and put '#' before a comment."));
    }

    /** Has these letters, from a group of options such as "-hV", read next. */
    void putBack(String letters) {
        if (!letters.isEmpty()) {
            words.addFirst("-" + letters);
        }
    }

    /** The option with the next word as its value. */
    Directive valueOf(String option) {
        String next = words.peek();
        if (next == null || (next.startsWith("-") && !next.matches("-\\d+"))) {
            throw new InvalidJobFile(line, option + " needs a value.");
        }
        return directive(option, words.remove());
    }

    Directive directive(String option, String written) {
        return new Directive(line, option, written);
    }

    /** Passes over the value, if any, of an option that means nothing here. */
    void skipValue() {
        while (!words.isEmpty() && !words.element().startsWith("-")) {
            words.remove();
        }
    }

    /** The parts between those separators that are neither quoted nor escaped. */
    static List<String> split(String text, IntPredicate separator) {
        List<String> parts = new ArrayList<>();
        Quoting quoting = new Quoting();
        int start = 0;
        for (int at = 0; at < text.length(); at++) {
            if (quoting.read(text.charAt(at)) == Role.PLAIN && separator.test(text.charAt(at))) {
                parts.add(text.substring(start, at));
                start = at + 1;
            }
        }
        parts.add(text.substring(start));
        return parts;
    }

    static String unquoted(String word) {
        Quoting quoting = new Quoting();
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < word.length(); at++) {
            if (quoting.read(word.charAt(at)) != Role.SYNTAX) {
                text.append(word.charAt(at));
            }
        }
        return text.toString();
    }

    private static boolean endsInQuotes(String text) {
        Quoting quoting = new Quoting();
        text.chars().forEach(character -> quoting.read((char) character));
        return quoting.mark != 0;
    }

    private enum Role {
        PLAIN,
        QUOTED,
        SYNTAX
    }

    private static final class Quoting {
        private char mark;
        private boolean escaped;

        Role read(char character) {
            if (escaped) {
                escaped = false;
                return Role.QUOTED;
            }
            if (character == '\\' && mark != '\'') {
                escaped = true;
            } else if (mark == 0 && (character == '"' || character == '\'')) {
                mark = character;
            } else if (mark != 0 && character == mark) {
                mark = 0;
            } else {
                return mark == 0 ? Role.PLAIN : Role.QUOTED;
            }
            return Role.SYNTAX;
        }
    }
}
