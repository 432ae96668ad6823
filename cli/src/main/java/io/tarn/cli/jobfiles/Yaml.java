package io.tarn.cli.jobfiles;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** The tree of a YAML or JSON text, with each value's line. */
final class Yaml {
    /** The library recurses, and a job has three levels. */
    private static final int DEEPEST = 20;

    private static final Pattern STRING_OR_COMMENT = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"?|(//|/\\*)");

    private Yaml() {}

    /** YAML would read the comments that some put in JSON as values. */
    static void refuseJsonComments(String text) {
        Matcher found = STRING_OR_COMMENT.matcher(text);
        while (found.find()) {
            if (found.group(1) != null) {
                throw new InvalidJobFile(lineAt(text, found.start()), "JSON has no comments. Remove it, or use YAML.");
            }
        }
    }

    static Node compose(String written) {
        // JSON may be indented with tabs, and has none inside its strings.
        String text = written.stripLeading().startsWith("{") ? written.replace('\t', ' ') : written;
        // With a smaller buffer the library fails on an emoji that lies across its end.
        LoadSettings settings =
                LoadSettings.builder().setBufferSize(text.length() + 1).build();
        try {
            checkShape(new Parse(settings).parseString(text));
            Node only = null;
            for (Node document : new Compose(settings).composeAllFromString(text)) {
                if (document instanceof ScalarNode scalar && scalar.getValue().isEmpty()) {
                    continue;
                }
                if (only != null) {
                    throw new InvalidJobFile(
                            line(document.getStartMark()), "A file holds one job, and this is a second.");
                }
                only = document;
            }
            if (only == null) {
                throw new InvalidJobFile(1, "The file is empty.");
            }
            return only;
        } catch (MarkedYamlEngineException e) {
            int noBreak = text.indexOf(":\u00a0");
            throw noBreak >= 0
                    ? notYaml(lineAt(text, noBreak), "a no-break space follows ':', where a plain one is needed")
                    : notYaml(line(e.getProblemMark()), e.getProblem());
        } catch (ReaderException e) {
            long line = 1
                    + text.codePoints()
                            .limit(e.getPosition())
                            .filter(point -> point == '\n')
                            .count();
            throw notYaml((int) line, "the character U+%04X is not allowed".formatted(e.getCodePoint()));
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw notYaml(1, String.valueOf(e.getMessage()));
        }
    }

    static int line(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }

    private static int lineAt(String text, int index) {
        return 1
                + (int) text.chars()
                        .limit(index)
                        .filter(character -> character == '\n')
                        .count();
    }

    private static void checkShape(Iterable<Event> events) {
        int depth = 0;
        for (Event event : events) {
            if (event instanceof CollectionStartEvent && ++depth > DEEPEST) {
                throw new InvalidJobFile(line(event.getStartMark()), "This is nested deeper than any job's field.");
            } else if (event instanceof CollectionEndEvent) {
                depth--;
            } else if (event instanceof ScalarEvent scalar
                    && scalar.getTag().filter(tag -> tag.startsWith("!")).isPresent()) {
                throw new InvalidJobFile(
                        line(event.getStartMark()), "A value that starts with '!' needs quotes, or YAML drops a word.");
            }
        }
    }

    private static InvalidJobFile notYaml(int line, String problem) {
        return new InvalidJobFile(line, "This is not valid YAML or JSON: " + problem.replaceFirst("\\.$", "") + ".");
    }
}
