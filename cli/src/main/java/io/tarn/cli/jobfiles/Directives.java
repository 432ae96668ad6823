package io.tarn.cli.jobfiles;

import io.tarn.contracts.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One batch system's lines in a script.
 *
 * @param opening those that count: the ones before the first command
 * @param indented those before the first command that do not count, since they do not start their lines
 * @param late those after it
 */
record Directives(String prefix, List<Line> opening, List<Line> indented, List<Line> late) {
    /** The text is what follows the prefix. */
    record Line(int number, String text) {}

    private static final Pattern COMMENT_OR_BLANK = Pattern.compile("(?s)\\h*(#.*)?");

    static Directives ofSlurm(String script) {
        return scan(script, "#SBATCH", false);
    }

    static Directives ofPbs(String script) {
        return scan(script, "#PBS", true);
    }

    static boolean hasAny(String script) {
        return !ofSlurm(script).isEmpty() || !ofPbs(script).isEmpty();
    }

    static boolean opensWithAny(String script) {
        return !ofSlurm(script).opening.isEmpty() || !ofPbs(script).opening.isEmpty();
    }

    boolean isEmpty() {
        return opening.isEmpty() && indented.isEmpty() && late.isEmpty();
    }

    void warnOfIgnored(Draft draft) {
        indented.forEach(line -> draft.warn(line.number(), quoted(line) + " is ignored, as it is indented."));
        late.forEach(
                line -> draft.warn(line.number(), quoted(line) + " is ignored, as it comes after the first command."));
    }

    private String quoted(Line line) {
        return Refusal.quote(prefix + line.text().stripTrailing());
    }

    /** Unlike sbatch, qsub takes indented directives, ones continued by a backslash, and ":" as a first line. */
    private static Directives scan(String script, String prefix, boolean asQsub) {
        Pattern directive = Pattern.compile("(?s)(\\h*)" + prefix + "([\\h-].*)");
        Directives found = new Directives(prefix, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        String[] lines = script.split("\n", -1);
        boolean started = false;
        int next = 0;
        while (next < lines.length) {
            String line = lines[next++];
            int number = next;
            Matcher parts = directive.matcher(line);
            if (!parts.matches()) {
                started |=
                        !COMMENT_OR_BLANK.matcher(line).matches() && !(asQsub && number == 1 && line.startsWith(":"));
            } else if (started) {
                found.late.add(new Line(number, parts.group(2)));
            } else if (!asQsub && !parts.group(1).isEmpty()) {
                found.indented.add(new Line(number, parts.group(2)));
            } else {
                StringBuilder text = new StringBuilder(parts.group(2));
                while (asQsub && line.endsWith("\\") && next < lines.length) {
                    line = lines[next++];
                    text.deleteCharAt(text.length() - 1)
                            .append(line.startsWith(prefix) ? line.substring(prefix.length()) : line);
                }
                found.opening.add(new Line(number, text.toString()));
            }
        }
        return found;
    }
}
